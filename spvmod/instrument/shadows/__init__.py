"""Memory in which a check keeps its own state."""
