"""How an ontology looks at a coarser scale."""
