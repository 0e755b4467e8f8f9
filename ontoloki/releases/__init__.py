"""What changed between results. Nothing here needs numpy, so `diff` starts fast."""
