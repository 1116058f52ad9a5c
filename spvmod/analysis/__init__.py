"""What follows from a module's code: control flow, calls, pointers, addresses and source lines."""
