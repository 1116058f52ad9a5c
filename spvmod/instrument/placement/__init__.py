"""Where a module's records lie, and how its code reaches them."""
