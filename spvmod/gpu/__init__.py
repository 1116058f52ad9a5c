"""What the runtime and the layer share: a device as a target, preparing a module for it, and its commands."""
