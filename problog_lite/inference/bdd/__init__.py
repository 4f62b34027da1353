"""Exact inference by binary decision diagrams."""
