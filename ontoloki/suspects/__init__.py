"""Memberships and is_a links that are probably wrong, or probably missing."""
