"""Compression for what a run writes."""

import zlib


def gzipped(data: bytes) -> bytes:
    """With no date in it, and at the level that takes least time."""
    packer = zlib.compressobj(1, wbits=16 + zlib.MAX_WBITS)
    return packer.compress(data) + packer.flush()
