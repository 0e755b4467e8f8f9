import shutil

import pytest

from ontoloki.base.errors import InputError
from ontoloki.read.sources import read_sources

MISSING = "imports that were not found on disk"


def ontology(name, *imports):
    stated = "".join(f"Import(<http://e.org/{other}>)" for other in imports)
    return f"Ontology(<http://e.org/{name}> {stated} Declaration(Class(<http://e.org/{name}#A>)))"


def catalog(**targets):
    entries = "".join(
        f'<uri name="http://e.org/{name}" uri="{to}"/>' for name, to in targets.items()
    )
    namespace = "urn:oasis:names:tc:entity:xmlns:xml:catalog"
    return f'<catalog xmlns="{namespace}"><group>{entries}</group></catalog>'


def names(*sources, **options):
    files = read_sources(sources, **options).files
    return [file.name for file in files if file.format != "XML catalog"]


def test_a_catalog_is_named_and_its_own_base_counts(save):
    save("lib/a.owl", ontology("a"))
    save("catalog-v001.xml", catalog(a="a.owl").replace("<catalog", '<catalog xml:base="lib/"'))
    files = read_sources([save("edit.owl", ontology("edit", "a"))]).files
    assert [file.name for file in files] == ["a.owl", "edit.owl", "catalog-v001.xml"]


def test_imports_of_imports_are_read_once_even_in_a_cycle(save, notices):
    edit = save("src/edit.owl", ontology("edit", "a", "b"))
    save("src/imports/my a.owl", ontology("a", "b", "edit"))
    save("b.obo", "ontology: b\nimport: http://e.org/a\n\n[Term]\nid: B:1\n")
    save("src/catalog-v001.xml", catalog(a="imports/my%20a.owl", b="../b.obo", edit="edit.owl"))
    assert names(edit) == ["b.obo", "edit.owl", "my a.owl"]
    assert not notices(edit)


def test_a_given_catalog_replaces_the_one_beside_the_input(save):
    edit = save("edit.owl", ontology("edit", "a"))
    save("near.owl", ontology("a"))
    save("else/far.owl", ontology("a"))
    save("catalog-v001.xml", catalog(a="near.owl"))
    assert names(edit, catalog=save("else/c.xml", catalog(a="far.owl"))) == ["edit.owl", "far.owl"]
    with pytest.raises(InputError, match=r"absent\.xml"):
        names(edit, catalog=edit.parent / "absent.xml")


def test_each_missing_import_is_named_unless_it_is_an_input(save, notices):
    edit = save("edit.owl", ontology("edit", *"abcde"))
    save("catalog-v001.xml", catalog(a="gone.owl", b="http://e.org/mirror"))
    found = notices(edit, save("z.owl", ontology("e")))
    assert found[MISSING].examples == tuple(f"http://e.org/{name}" for name in "abcd")


def test_an_empty_component_is_named_and_the_run_goes_on(save, notices):
    save("a.owl", "")
    save("catalog-v001.xml", catalog(a="a.owl"))
    found = notices(save("edit.owl", ontology("edit", "a")))
    assert [notice.examples for notice in found.values()] == [("a.owl",)]


def test_a_relative_import_stays_below_its_importer(save):
    save("outside.obo", "[Term]\nid: X:1\n")
    save("src/part.obo", "[Term]\nid: P:1\n")
    edit = save("src/edit.obo", "format-version: 1.2\nimport: part.obo\nimport: ../outside.obo\n")
    assert names(edit) == ["edit.obo", "part.obo"]


def test_an_odk_repository(data, tmp_path, notices):
    (tmp_path / "imports").mkdir()
    shutil.copy(data / "formats/ro-catalog-v001.xml", tmp_path / "catalog-v001.xml")
    shutil.copy(data / "formats/ro-omo_import.owl", tmp_path / "imports/omo_import.owl")
    edit = shutil.copy(data / "formats/ro-edit.owl", tmp_path)
    assert names(edit) == ["omo_import.owl", "ro-edit.owl"]
    assert notices(edit)[MISSING].count == 17
