"""OWL 2 in the syntaxes that are not RDF."""
