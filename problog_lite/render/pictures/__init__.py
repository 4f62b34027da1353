"""A network, or a proof on it, as a picture in several formats."""
