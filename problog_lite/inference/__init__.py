"""Factors, plans, elimination, propagation and sampling. Knows no syntax."""
