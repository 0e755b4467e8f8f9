"""A reasoner for OWL 2 EL, which can try one more axiom and take it back."""
