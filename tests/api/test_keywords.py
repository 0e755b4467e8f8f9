"""What an editor shows of the Python verbs is complete, and their examples run."""

import doctest
import importlib.util
import inspect
import re

import pytest
from rdflib import OWL, RDF, SH

import ontoloki
from ontoloki.base.settings import LoadKeywords, LoadSettings, ScoreKeywords, Settings
from ontoloki.embeddings.options import EmbedKeywords, EmbedSettings
from ontoloki.synthetic.recipe import Recipe, RecipeKeywords

VERBS = [name for name in dir(ontoloki) if importlib.util.find_spec(f"ontoloki.api.{name}")]


def documented(verb):
    """The names under `Args:`, of which one line may describe several."""
    section = inspect.getdoc(verb).partition("Args:\n")[2].partition("\n\n")[0]
    return set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^    ([*\w, ]+):", section))))


def test_the_package_lists_its_verbs():
    assert {"evaluate", "check", "load_results", "Results"} <= set(dir(ontoloki))
    assert all(getattr(ontoloki, name) for name in dir(ontoloki))


@pytest.mark.parametrize(
    ("keywords", "groups"),
    [
        (LoadKeywords, [LoadSettings]),
        (ScoreKeywords, [Settings]),
        (EmbedKeywords, [LoadSettings, EmbedSettings]),
        (RecipeKeywords, [Recipe]),
    ],
)
def test_every_setting_is_a_typed_keyword(keywords, groups):
    assert set(keywords.__annotations__) == {n for group in groups for n in group.__struct_fields__}


def test_a_signature_has_the_defaults_of_the_settings():
    assert inspect.signature(ontoloki.evaluate).parameters["min_members"].default == 5


@pytest.mark.parametrize("name", VERBS)
def test_every_parameter_is_named_and_described(name):
    verb = getattr(ontoloki, name)
    parameters, described = inspect.signature(verb).parameters, documented(verb)
    if "options" in described:
        for other in re.findall(r"\*\*options: .*?`(\w+)`", inspect.getdoc(verb)):
            described |= documented(getattr(ontoloki, other)) | documented(ontoloki.load)

    assert not [each for each in parameters.values() if each.kind is each.VAR_KEYWORD]
    assert set(parameters) - described == set()


@pytest.mark.parametrize("name", VERBS)
def test_the_example_runs(name, phosphatases, tmp_path, monkeypatch):
    (tmp_path / "fixtures").symlink_to(phosphatases.parent)
    monkeypatch.chdir(tmp_path)
    (example,) = doctest.DocTestFinder().find(getattr(ontoloki, name), globs={"ontoloki": ontoloki})

    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)

    assert attempted
    assert not failed


def test_rdf_exports_can_be_had_as_graphs(phosphatases):
    results = phosphatases.with_name("results-format-1.json")

    assert (None, RDF.type, SH.NodeShape) in ontoloki.export(results, "shacl").graph()
    assert (None, RDF.type, OWL.Class) in ontoloki.export(results, "owl").graph()
    with pytest.raises(ontoloki.OntolokiError, match="only the formats"):
        ontoloki.export(results, "sparql").graph()
