"""The mutable representation of a module, its edit primitives and their indexes."""
