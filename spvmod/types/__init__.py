"""The TypeManager, memory layout and the evaluation of constants."""

INNER_API = (
    "builtins",  # The types and stages of built-ins
    "compare",  # Structural comparison
    "declare",  # table_of, which gives the table behind find, get and create
    "evaluate",  # The Evaluator
    "importing",  # Bringing declarations in from another module
    "integers",  # The table of integer operations
    "layout",  # Explicit layouts and the layout rules
    "layout_tree",  # Where each part of a type lies
    "manager",  # The TypeManager
    "variables",  # Rules that every new variable has to follow
)
