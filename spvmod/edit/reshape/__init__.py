"""Edits to a module's structure: its functions, variables, members, inputs and outputs."""
