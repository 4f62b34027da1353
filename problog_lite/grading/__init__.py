"""Mark answers: one with `check` (see `marking`), or a whole class's (see `class_marking`)."""
