"""Memberships of individuals that are probably wrong, or probably missing."""
