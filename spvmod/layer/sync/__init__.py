"""Finding missing barriers: which commands the program's own synchronization orders, and what they really touch.

follower.py says how the parts fit.
"""
