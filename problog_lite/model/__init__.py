"""A whole model: its tables and rules together, and the meaning of names in it."""
