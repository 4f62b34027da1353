"""Exact, explained answers from belief networks and probabilistic logic programs."""

__version__ = "0.1.0"
