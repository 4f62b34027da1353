"""`sample`: an estimate, from random samples or from a homework's own random numbers."""
