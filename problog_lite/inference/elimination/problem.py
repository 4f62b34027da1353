"""An old name, until its callers are renamed."""

from problog_lite.inference.elimination.factor_graph import FactorGraph

Problem = FactorGraph
