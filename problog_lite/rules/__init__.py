"""Grounding: clauses to the variables of a network."""
