"""Exact numbers: fractions, and rational functions of symbols."""
