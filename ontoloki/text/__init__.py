"""What things are called, and what is said of them. Words never enter a rule or a score."""
