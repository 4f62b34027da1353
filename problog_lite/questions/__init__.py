"""Send each question to its engine, and mark answers."""
