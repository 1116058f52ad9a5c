"""Sites, the record buffer, the manifest, and decoding of results."""
