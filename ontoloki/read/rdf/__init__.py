"""RDF, from files and from graphs in memory."""
