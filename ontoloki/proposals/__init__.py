"""Axioms that an ontology's own habits suggest for the classes that lack them."""
