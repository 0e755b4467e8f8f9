"""Memberships that are probably wrong, and memberships that are probably missing."""

from ontoloki.suspects.examination import Examination, examine
from ontoloki.suspects.ranking import Ranking, rank

__all__ = ["Examination", "Ranking", "examine", "rank"]
