"""A count of Thing, a second hop and a negation stand in a rule only if they earn their place."""

import random

import pytest

import ontoloki

COUNT = 300


def rule_of(kb_from_turtle, describe):
    """The rule of class A, where `describe` gives an instance's facts and whether it is one."""
    dice, lines = random.Random(0), []
    for n in range(COUNT):
        facts, is_member = describe(n, dice)
        lines.append(f":i{n} a :{'A' if is_member else 'B'} ; :key :k{n} ; {facts} .")
    return ontoloki.evaluate(kb_from_turtle("\n".join(lines)), classes="A", jobs=1)["A"].rule


def parts(n, count):
    return ":has " + ", ".join(f":part{n}_{each}" for each in range(count))


def test_a_count_that_only_leans_toward_the_class_is_left_out(kb_from_turtle):
    def describe(n, dice):
        is_member = n % 2 == 0
        has_many = n // 2 % 50 < (29 if is_member else 20)
        return parts(n, 3 if has_many else 1), is_member

    assert "Thing" not in rule_of(kb_from_turtle, describe)


@pytest.mark.parametrize("wrong", [0, 0.1])
def test_a_count_that_makes_the_class_is_kept(kb_from_turtle, wrong):
    def describe(n, dice):
        return parts(n, 1 + n % 4), (n % 4 > 1) != (dice.random() < wrong)

    assert rule_of(kb_from_turtle, describe) == "has min 3 Thing"


def test_a_second_hop_that_puts_a_few_rows_right_loses_to_the_plain_rule(kb_from_turtle):
    def describe(n, dice):
        is_member = (n % 2 == 0 and n != 0 and n != 2) != (n > COUNT - 30)
        country = f"c{n % 20}" if n > 2 else "elsewhere"
        maker = f". :truck :madeIn :{country}" if n % 2 == 0 and n > 2 else ""
        return f":{'lies' if n % 2 == 0 else 'born'} :{country} {maker}", is_member

    assert rule_of(kb_from_turtle, describe) == "lies some Thing"


def test_a_second_hop_is_kept_where_it_sums_up_many_values(kb_from_turtle):
    def describe(n, dice):
        colour = "red" if n % 10 < 5 else "blue"
        return f":has :p{n % 10} . :p{n % 10} :colour :{colour}", n % 10 < 5

    assert rule_of(kb_from_turtle, describe) == "has some (colour value red)"


def test_many_small_families_are_found_at_the_second_hop(kb_from_turtle):
    def describe(n, dice):
        return f":encodes :p{n} . :p{n} :domain :d{n % 40}", n % 40 < 20

    assert rule_of(kb_from_turtle, describe).count("encodes some (domain value") == 20
