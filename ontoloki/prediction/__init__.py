"""Which classes an instance belongs in."""
