"""What the tests of many packages say alike."""

import shutil

import pytest

EX = "http://example.org/"

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")


def some(property, filler):
    """A restriction in Turtle."""
    return f"[ a owl:Restriction ; owl:onProperty :{property} ; owl:someValuesFrom :{filler} ]"
