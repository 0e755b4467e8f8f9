"""Matrices with no names, and the compiled helpers that work on them."""
