"""Everything about arcs alone: directed acyclic graphs and d-separation."""
