"""The SPIR-V grammar: what each opcode takes, and how its operands lie in words."""
