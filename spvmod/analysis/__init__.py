"""What follows from a module's code: control flow, calls, pointers, addresses and source lines."""

INNER_API = (
    "equal_counts",  # Which blocks always run equally often
    "calls",  # The call graph
    "control_flow",  # Blocks as a graph, and dominators
    "debug_markers",  # The line and scope markers in force
    "integers",  # The range of an integer
    "layout",  # From a pointer to its offset, and the dense layout of shadows
    "memory",  # Pointers, and the memory that they reach
    "source_lines",  # Files, lines and source text
    "dataflow",  # The solver for fixed points
    "local_size",  # The size of a workgroup
    "loops",  # Loops, their nesting and exits, and how often they run
    "uniformity",  # Which values and branches are the same in all invocations
)
