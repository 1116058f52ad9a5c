"""The manifest and the record buffer, as docs/formats.md defines them."""
