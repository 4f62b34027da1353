"""Text to typed statements that keep their places. All spellings are folded away here."""
