"""Tables of facts, memberships, hierarchies and labels."""
