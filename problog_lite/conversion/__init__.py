"""Write a loaded model in another format, with the same meaning."""
