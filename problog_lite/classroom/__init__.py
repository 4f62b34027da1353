"""Marking a class's answers, and practice questions."""
