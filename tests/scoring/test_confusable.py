import ontoloki
from tests.snippets import EX


def herd(kind, food, size=30, parent="Animal", names=None):
    lines = (f":{names or kind}{n} a :{kind} ; :eats :{food}, :treat{n % 3} ." for n in range(size))
    return f":{kind} rdfs:subClassOf :{parent} ." + "\n".join(lines)


def pairs(results, kind):
    return {
        (result.label, other.removeprefix(EX))
        for result in results.classes
        for caveat in result.caveats
        if caveat.kind == kind
        for other in caveat.about
    }


def test_siblings_with_the_same_pattern_are_confusable(kb_from_turtle):
    text = herd("Hare", "grass") + herd("Rabbit", "grass") + herd("Owl", "vole", 60)

    results = ontoloki.evaluate(kb_from_turtle(text + herd("Bat", "moth", 60)))

    assert pairs(results, "confusable_siblings") == {("Hare", "Rabbit"), ("Rabbit", "Hare")}
    assert not pairs(results, "same_members")


def test_two_children_without_a_rule_between_them_are_confusable(kb_from_turtle):
    text = herd("Hare", "grass", parent="Grazer") + herd("Rabbit", "grass", parent="Grazer")

    results = ontoloki.evaluate(kb_from_turtle(text + herd("Owl", "vole")))

    assert pairs(results, "confusable_siblings") == {("Hare", "Rabbit"), ("Rabbit", "Hare")}


def test_classes_with_the_same_members_are_twins_and_not_confusable(kb_from_turtle):
    text = herd("Hare", "grass") + herd("Lepus", "grass", names="Hare") + herd("Owl", "vole")

    results = ontoloki.evaluate(kb_from_turtle(text))

    assert pairs(results, "same_members") == {("Hare", "Lepus"), ("Lepus", "Hare")}
    assert not pairs(results, "confusable_siblings")


def test_a_control_has_neither():
    results = ontoloki.evaluate(ontoloki.synth(scrambled=0.2).knowledge_base())

    assert not pairs(results, "confusable_siblings") | pairs(results, "same_members")
