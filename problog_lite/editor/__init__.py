"""A model being edited, with no terminal in it."""
