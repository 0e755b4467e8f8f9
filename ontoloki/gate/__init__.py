"""Findings, and whether they pass. Nothing here needs numpy, so `check` starts fast."""
