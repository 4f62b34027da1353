"""Answers as text, JSON, LaTeX and pictures. The only place that formats."""
