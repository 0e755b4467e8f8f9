"""The is_a links that names and axioms make implausible, and those that they call for."""

from ontoloki.suspects.links.examination import audit_links

__all__ = ["audit_links"]
