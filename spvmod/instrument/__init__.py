"""Sites, the record buffer, the manifest, and decoding of results."""

INNER_API = (
    "codegen.declarations",  # The variables that probes use, for a host that places them itself
    "codegen.exits",  # Whether an invocation can end in the middle of a block
    "format",  # The manifest, the record buffer's layout, and what the host writes into it
    "placement",  # Modules with a record buffer each, or one that they share
    "probes.instrumenter",  # The Instrumenter, and a module's manifest
    "report",  # Decoding a record buffer, and the text of its items
    "shadows",  # Memory in which a check keeps its own state
)
