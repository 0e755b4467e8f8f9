"""Wordings that only seem to say that one term is a kind of another.

The tallies learn most of these from a large hierarchy, in any language. In a small one they are too
rare, so the commonest in English are listed.
"""

import re

from ontoloki.suspects.links.analogies import Analogies, Source, Tally
from ontoloki.suspects.links.terms import Terms
from ontoloki.text.words import words_of

_PRIVATIVE = re.compile(
    "absent|anti|artificial|extra|fake|false|former|future|inter|like|mock|no|non|not|para|peri|post"
    "|pre|precursor|presumptive|pro|progenitor|pseudo|quasi|semi|sub|un|without"
)
"""With one of these words, a thing is as a rule not what the rest of its name says."""
_KIND_OF = re.compile(r"\b(?:(?:sub)?(?:type|class)|kind|form|variant|variety|sort) of\b", re.I)
_LEADS_AWAY = re.compile(
    r"\b(?:about|against|and|at|between|by|during|for|from|has|in|into|of|on|or|that|to|when|where"
    r"|which|with|within)\b(?!-)|[(;]",
    re.I,
)
_QUALIFIES = re.compile(
    r"\s*(?:[,(:;.]|-?\w?\d|(?:\w{1,3}|type|that|wh\w+|with\w*|from|into|during|found|\w+ed|\w+ing)\b)",
    re.I,
)
_EMPTY = re.compile(
    "after|also|among|been|before|being|both|each|either|have|many|more|most|only|other|over|some"
    "|such|than|their|them|there|these|they|this|those|through|under|used|usually|very|while|whose"
)
_JOINED = re.compile(r"(?:\w{3}|\]|\b[^\W\dCDLNORS])[-:]$")
"""A word joined on in front makes another word, unless it is a locant, as in L-alanine."""
_GOES_ON = re.compile(r"[-/'\u2019][^\W\d]")


def is_telling(word: str) -> bool:
    """Whether a word is worth quoting as what sets a term apart."""
    return len(word) > 3 and not _LEADS_AWAY.fullmatch(word) and not _EMPTY.fullmatch(word)


def is_sound(terms: Terms, source: Source, found: Analogies, row: int) -> bool:
    """Whether a match, read with its punctuation and its small words, says what it seems to."""
    child, parent, phrase, start, end = (int(column[row]) for column in found.matches)
    names = terms.names.texts
    before, name, after = found.texts.split(phrase, start, end)
    if before.endswith("/") or after.startswith("/"):
        return False
    if source is Source.SWAP:
        if found.is_label[row] and before.endswith(("-", ",")) and not after.startswith("-"):
            return False
        # That a letter or digit can be dropped from other names says nothing about this one.
        if found.is_label[row] and len(name) < 2:
            return _mostly(found.by_frame, row) and not (name.isalpha() and after[0] == "-")
        if _mostly(found.by_core, row) and found.by_core.linked[row] > 2:
            return True
    if any(map(_PRIVATIVE.fullmatch, set(words_of(names[child])) ^ set(words_of(names[parent])))):
        return False
    if source is Source.SWAP:
        return _mostly(found.by_core, row) or (found.is_label[row] and _mostly(found.by_frame, row))
    if _JOINED.search(before) or _GOES_ON.match(after) or name.count(")") > name.count("("):
        return False
    if any(map(_PRIVATIVE.fullmatch, words_of(before))) or _LEADS_AWAY.search(
        _KIND_OF.sub("", before)
    ):
        return False
    if not words_of(after):
        return True
    # In "tuberculosis societies" the head comes later; in "carcinoma, embryonal" it does not.
    is_head = bool(_QUALIFIES.match(after))
    is_usual = source is Source.DEFINITION or _mostly(found.by_core, row)
    return _mostly(found.by_frame, row) or (is_head and is_usual)


def _mostly(tally: Tally, row: int) -> bool:
    return bool(tally.linked[row] > 2 * tally.unlinked[row])
