"""From the modules that a program makes to the code that its driver gets."""
