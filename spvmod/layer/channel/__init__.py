"""What passes between the layer and Python: events one way, and orders the other."""
