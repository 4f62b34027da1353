"""The bundled lessons."""
