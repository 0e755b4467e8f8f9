"""Damaged and hostile files are refused, and reading reaches for nothing else."""

import gzip
import io
import json
import socket
import subprocess
import sys

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontoloki.base.errors import InputError
from ontoloki.base.vocabulary import OWL, RDF
from ontoloki.read.sources import read_sources

DEEP = 50_000
TURTLE = "@prefix : <http://e.org/> .\n"
XML = f'<rdf:RDF xmlns:rdf="{RDF}" xmlns:owl="{OWL}" xmlns="http://e.org/">\n'
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


def nested(start, opener, middle, closer, end=""):
    return start + opener * DEEP + middle + closer * DEEP + end


def vast_workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(file)
    return file.getvalue()


def bomb(start, filling):
    return gzip.compress(start) + gzip.compress(filling * (10**7 // len(filling))) * 400


REFUSED = {
    "empty": ("", "empty file"),
    "binary": (bytes(range(256)), "not a text file"),
    "html": ("<!DOCTYPE html><html><body>Sorry</body></html>", "HTML page"),
    "not-found": ("404: Not Found", "error message"),
    "json-error": ('{"message": "Not Found"}', "neither JSON-LD nor OBO Graphs"),
    "lfs": ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    "syntax": (TURTLE + ":a :b :c .\n:a :b ; .\n", "line 3: not valid Turtle"),
    "cut-xml": (XML + "<A/>\n", "truncated"),
    "cut-turtle": (TURTLE + ":a :b", "truncated"),
    "cut-functional": ("Ontology(Declaration(Class(<a:b>))", "truncated"),
    "cut-manchester": ("Ontology: Class: <a:b> SubClassOf: <a:p> some", "truncated"),
    "cut-json": ('{"@id": "a:b", "a:c": [', "truncated"),
    "cut-graphs": ('{"graphs": [{"nodes": [', "truncated"),
    "cut-obo": ("[Term]\nid: Z:1\nis_a: Z:2\nname: ba", "truncated"),
    "cut-gzip": (gzip.compress(TURTLE.encode())[:-9], "truncated"),
    "cut-xlsx": (vast_workbook()[:999], "truncated"),
    "entities": (
        f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]>{XML}<A p="&e10;"/></rdf:RDF>',
        "expands past",
    ),
    "deep-xml": (nested(XML, "<A><p>", "", "</p></A>", "</rdf:RDF>"), "levels deep"),
    "deep-owl-xml": (
        nested("<Ontology >", "<ObjectComplementOf>", "", "</ObjectComplementOf>"),
        "levels deep",
    ),
    "deep-turtle": (nested(TURTLE + ":a :p ", "[ :p ", ":b", "]", "."), "levels deep"),
    "deep-quoted": (
        nested(TURTLE + ":a :p ", "<<( :a :b #)>>\n", ":c", ")>> ", "."),
        "levels deep",
    ),
    "deep-json": (nested("", '{"a:]}":', "1", "}"), "levels deep"),
    "deep-context": (
        json.dumps({"@context": {f"t{n}": f"t{n + 1}" for n in range(DEEP)}}),
        "levels deep",
    ),
    "deep-functional": (
        nested("Ontology(SubClassOf(<a:b> ", "ObjectComplementOf(", "<a:c>", ")", "))"),
        "levels deep",
    ),
    "deep-manchester": (
        nested("Ontology: Class: <a:b> SubClassOf: ", "(", "<a:c>", ")"),
        "levels deep",
    ),
    "bomb-rows": (bomb(b"instance\tclass\n", b"\n"), "bomb"),
    "bomb-triples": (bomb(b"", b"<a:a> <a:b> <a:c> .\n"), "bomb"),
    "vast-sheet": (vast_workbook(), "cells"),
}

# One process for all, so that a crash or a runaway allocation fails the test and not the suite.
UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
from ontoloki.base.errors import InputError
from ontoloki.read.sources import read_sources
for path in sys.argv[1:]:
    try:
        print(read_sources([path]).files)
    except InputError as error:
        print(str(error).removeprefix(path))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_each_bad_file_is_refused_with_its_cause_within_three_gigabytes(save):
    paths = [save(f"{name}.owl", content) for name, (content, _) in REFUSED.items()]
    run = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, *paths], capture_output=True, text=True, check=True
    )
    for (name, (_, cause)), message in zip(REFUSED.items(), run.stdout.splitlines(), strict=True):
        assert cause in message, name


def test_the_command_exits_with_status_two(run, save, tmp_path):
    for path in (save("cut.owl", REFUSED["cut-xml"][0]), tmp_path / "absent.owl", tmp_path):
        result = run("evaluate", path, "--out", tmp_path / "out")
        assert result.exit_code == 2
        assert str(path) in result.output


def test_brackets_in_text_are_no_nesting(save):
    text = TURTLE + f':a :p "{"(" * 2000}" , """\n{"[<<" * 200_000}\n""" . # {"[" * 2000}'
    assert read_sources([save("a.ttl", text)]).files[0].read == {"triples": 2}


def test_reading_connects_to_nothing(save):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/x"
        imports = f'<owl:Ontology><owl:imports rdf:resource="{url}"/></owl:Ontology></rdf:RDF>'
        save("catalog-v001.xml", f'<catalog><uri name="{url}" uri="{url}"/></catalog>')
        file, _ = read_sources([save("a.owl", f'<!DOCTYPE r SYSTEM "{url}">{XML}{imports}')]).files
        assert file.notices[0].examples == (url,)
        for source in (
            url,
            save("b.owl", json.dumps({"@context": url})),
            save("c.owl", f'<!DOCTYPE r [<!ENTITY % e SYSTEM "{url}"> %e;]>{XML}</rdf:RDF>'),
        ):
            with pytest.raises(InputError, match=r"fetched|never opened"):
                read_sources([source])
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_file_that_an_entity_names_is_not_opened(save):
    secret = save("secret.dtd", '<!ENTITY e "private">').as_uri()
    for doctype in (f'SYSTEM "{secret}"', f'[<!ENTITY e SYSTEM "{secret}">]'):
        with pytest.raises(InputError, match="entity") as refusal:
            read_sources([save("a.owl", f"<!DOCTYPE r {doctype}>{XML}<A><p>&e;</p></A></rdf:RDF>")])
        assert "private" not in str(refusal.value)


SAMPLES = [
    TURTLE + ':a a :B ; :p [ :q "x"@en , 3 ] , ( :c ) .',
    XML + '<A rdf:about="#a"><p rdf:datatype="a:b">1</p></A></rdf:RDF>',
    '{"@context": {"e": "http://e.org/"}, "@id": "e:a", "e:p": [{"@value": 1}]}',
    '{"graphs": [{"nodes": [{"id": "Z:1"}],'
    '"edges": [{"sub": "Z:1", "pred": "is_a", "obj": "Z:2"}]}]}',
    "Prefix(:=<a:>) Ontology(<a:o> SubClassOf(:a ObjectMinCardinality(1 :p :b))"
    'DataPropertyAssertion(:p :a "x"^^:t))',
    "Prefix: : <a:> Ontology: Class: A SubClassOf: p some (B or {c}), q some integer[> 1]"
    ' Individual: c Facts: q "x"',
    '<Ontology xml:base="a:"><Prefix name="p" IRI="a:"/>'
    '<SubClassOf><Class IRI="a"/><Class abbreviatedIRI="p:b"/></SubClassOf></Ontology>',
    'format-version: 1.2\nidspace: Z a:\n[Term]\nid: Z:1\ndef: "x" []\n'
    'relationship: p Z:2 {cardinality="1"}\nproperty_value: q "1" xsd:int\n',
    "!gaf-version: 2.2\n"
    + "DB\tP1\tS\tNOT|enables\tGO:1\tR:1\tIEA\t\tF\t\t\tprotein\tt:1\t2024\tX\n" * 2,
    'instance,class,mass,born\nex:a,A|B,1.5,2024-01-31\nb,"A",-2e3,3 May 2024\n',
]


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
@given(
    start=st.integers(0, 140),
    length=st.integers(0, 9),
    patch=st.text('()<>{}[]":,\t\n a1', max_size=2),
)
def test_damage_gives_a_result_or_a_refusal_that_names_the_file(
    tmp_path_factory, sample, start, length, patch
):
    path = tmp_path_factory.mktemp("damaged") / "input"
    path.write_text(sample[:start] + patch + sample[start + length :])
    try:
        assert read_sources([path]).files[0].name == "input"
    except InputError as error:
        assert error.path == path
