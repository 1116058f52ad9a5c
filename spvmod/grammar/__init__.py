"""The SPIR-V grammar: what each opcode takes, and how its operands lie in words."""

INNER_API = (
    "assembly",  # An instruction as text
    "flags",  # The flags of a mask, by name
    "generated",  # The tables from Khronos's grammar
    "named",  # Operands by name
    "numbers",  # Bit patterns of numbers
    "operands",  # Operands by position, and their encoding
    "syntax",  # What an opcode or an enumerant takes and needs
)
