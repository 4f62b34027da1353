"""Rows, tables, joints and arcs to the variables of a network."""
