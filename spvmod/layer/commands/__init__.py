"""From a submission to the tables that its shaders read, and from what they record to a report."""
