"""The TypeManager, memory layout and the evaluation of constants."""
