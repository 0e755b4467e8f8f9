import pytest

from ontoloki.base.names import Names
from ontoloki.base.vocabulary import STRING, XSD, Literal
from ontoloki.expressions.model import EVERYTHING, Named, Not, Or, Range, Some, Value
from ontoloki.report.words import plain_words


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (Value("hasDomain", "kinase"), "has domain kinase"),
        (Value("colour", Literal("red", STRING)), "has colour “red”"),
        (Some("part_of", Named("organelle")), "is part of some organelle"),
        (Some("has_atom", Named("N"), at_least=3), "has atom at least 3 N"),
        (Some("owns", Named("firm"), inverse=True), "is what some firm owns"),
        (Some("hasOwner", Named("firm"), inverse=True), "is the owner of some firm"),
        (Some("eats", Some("eats", Named("moth"))), "eats something that eats some moth"),
        (Range("mass", XSD + "double", "40", "50"), "has mass at least 40 and at most 50"),
        (Not(Some("eats", EVERYTHING)), "is not one that eats something"),
        (Not(Some("has_child", EVERYTHING)), "has no child"),
        (Not(Some("has_atom", EVERYTHING, at_least=4)), "does not have 4 or more atom values"),
        (Some("hasChild", Some("hasChild", EVERYTHING)), "has some child that has some child"),
        (Some("married", Named("Male")), "is married to some Male"),
        (Some("in_taxon", Named("Aves")), "is in taxon some Aves"),
        (Not(Or((Named("Cat"), Not(Named("Pet"))))), "(is not a kind of Cat and is a kind of Pet)"),
        (Value("breed", "collie"), "has breed collie"),
        (Not(Value("Has battery", Literal("Y"))), "does not have battery “Y”"),
        (Value("Keywords", Literal("wood")), "has Keywords “wood”"),
        (Not(Named("Male")), "is not a kind of Male"),
    ],
)
def test_a_condition_reads_as_a_sentence(condition, expected):
    words = plain_words(condition, Names({}, {}))

    assert "".join(word if isinstance(word, str) else word.iri for word in words) == expected
