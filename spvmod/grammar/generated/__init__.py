"""Tables that tools/generate.py writes from the Khronos grammar."""
