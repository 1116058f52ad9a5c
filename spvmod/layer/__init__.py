"""Running passes on the shaders of an unmodified program: a Vulkan layer in C, and the process that serves it."""

INNER_API = (
    "building",  # Compiling the layer, and the systems that it runs on
    "outcome",  # What a run came to
    "rewrite",  # What is done to each module
    "running",  # Starting a program under the layer
    "session",  # The user's options
    "suppressions",  # Files of known findings
)
