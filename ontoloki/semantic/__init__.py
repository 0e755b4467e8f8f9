"""How alike classes and instances are."""
