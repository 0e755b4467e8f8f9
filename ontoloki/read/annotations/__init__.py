"""Files that annotate things to the terms of an ontology."""
