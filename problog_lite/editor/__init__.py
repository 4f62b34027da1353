"""A model being edited, with no terminal in it. `session.Session` is the way in."""
