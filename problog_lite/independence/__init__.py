"""The d-separation prover and other questions about the graph. Knows no numbers."""
