"""Worked solutions, as data."""
