"""Sites, the record buffer, the manifest, and decoding of results."""

INNER_API = (
    "format",  # The manifest, the record buffer's layout, and what the host writes into it
    "placement",  # Modules with a record buffer each, or one that they share
    "probes.instrumenter",  # The Instrumenter, and a module's manifest
    "report",  # Decoding a record buffer, and the text of its items
)
