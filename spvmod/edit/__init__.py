"""The Builder, block splitting and guards."""

INNER_API = (
    "accesses",  # The alignment and qualifiers that an access needs
    "blocks",  # Splitting blocks, and opening a gap for control flow
    "building",  # The Builder, its insertion point, and adding code unchecked
    "carrying",  # Words beside a pointer, through phis, selects and calls
    "cloning",  # Copying code, within a module or from another
    "debug",  # Keeping debug information true through an edit
    "extents",  # What the access to a cooperative matrix or a texel covers
    "guards",  # Making an instruction conditional
    "interfaces",  # Keeping interface lists true after unchecked code
    "reshape.retyping",  # Making the uses of a pointer follow its new type
    "routes",  # The way from a variable to a pointer or handle
    "words",  # Arithmetic on words that folds constants
)
