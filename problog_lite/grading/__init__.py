"""Mark answers: one with `check`, or a class's on a sheet."""
