"""The frozen belief network that every model becomes."""
