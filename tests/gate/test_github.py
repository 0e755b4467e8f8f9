"""Annotations on a term's line, and the comment on a pull request."""

import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from msgspec.structs import replace

import ontoloki
from ontoloki.gate import pull_request
from ontoloki.gate.places import Places

OBO = "http://purl.obolibrary.org/obo/"
SYNTAXES = {
    "functional": """Declaration(Class(obo:EX_1))
        SubClassOf(obo:EX_11 obo:EX_1)
        # Class: obo:EX_1 (one)                             TERM

        AnnotationAssertion(rdfs:label obo:EX_1 "like EX:2")
        SubClassOf(obo:EX_1 obo:EX_22)
        SubClassOf(obo:EX_1 obo:EX_2)                       LINK""",
    "OBO": """[Term]
        id: EX:11
        is_a: EX:1

        [Term]
        id: EX:1                                            TERM
        is_a: EX:22
        is_a: EX:2 ! two                                    LINK""",
    "Turtle": """obo:EX_3 rdfs:subClassOf obo:EX_1 .
        obo:EX_1 a owl:Class ;                              TERM
        \trdfs:subClassOf obo:EX_2 .                        LINK""",
    "table": """EX:1\tEX:3                               TERM
        EX:4\tEX:2
        EX:1\tEX:2                                          LINK""",
    "RDF/XML": f"""<rdfs:subClassOf rdf:resource="{OBO}EX_1"/>
        <owl:Class rdf:about="{OBO}EX_1">                   TERM
        <rdfs:subClassOf rdf:resource="{OBO}EX_2"/>         LINK""",
}


@pytest.mark.parametrize("syntax", SYNTAXES)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_term_and_its_link_are_found(first, syntax, ending):
    lines = [line.lstrip(" ") for line in SYNTAXES[syntax].splitlines()]
    data = ending.join(re.sub(" +(TERM|LINK)", "", line) for line in lines).encode()
    Path("edit").write_bytes(data)
    results = ontoloki.load_results(first)
    file = replace(results.inputs[0], name="edit", sha256=hashlib.sha256(data).hexdigest())

    places = Places(replace(results, inputs=(file,)), None, Path())

    assert lines[places.of(OBO + "EX_1").line - 1].endswith("TERM")
    assert lines[places.of(OBO + "EX_1", OBO + "EX_2").line - 1].endswith("LINK")
    assert places.of(OBO + "EX_7") is None


def test_a_failure_is_annotated_in_the_file_that_was_evaluated(
    run, edition, first, term, monkeypatch
):
    new = edition(add=term(900, "hilar sensory neuron", "alveolar macrophage"))
    for folder, results in (("earlier", first), ("src, new", new)):
        Path(folder).mkdir()
        Path(folder, "cells.obo").write_bytes(results.with_name("cells.obo").read_bytes())
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)

    output = run("check", new, "--baseline", first).output

    line = int(re.search(r"::error file=src%2C new/cells.obo,line=(\d+),title=", output)[1])
    text = new.with_name("cells.obo").read_text("utf-8").splitlines()
    assert text[line - 3 : line] == ["id: EX:900", "name: hilar sensory neuron", "is_a: EX:21"]


class Comments(BaseHTTPRequestHandler):
    """As much of GitHub as keeps the comments of pull request 7."""

    def answer(self):
        comments, address = self.server.comments, urlsplit(self.path)
        sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        route = self.command, address.path.removeprefix("/repos/o/r/issues/")
        status, reply = 200, {}
        if route == ("GET", "7/comments"):
            size, page = (int(parse_qs(address.query)[key][0]) for key in ("per_page", "page"))
            reply = comments[size * (page - 1) : size * page]
        elif self.headers["Authorization"] != "Bearer may-write":
            status = 403
        elif route == ("POST", "7/comments"):
            comments.append({"id": len(comments), "user": {"type": "Bot"}} | sent)
        else:
            comments[int(route[1].removeprefix("comments/"))].update(sent)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PATCH = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def comments(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Comments) as server:
        server.comments = [{"id": n, "user": {"type": "User"}, "body": "Hi"} for n in range(150)]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("GITHUB_REPOSITORY", "o/r")
        monkeypatch.setenv("GITHUB_TOKEN", "may-write")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server.comments
        server.shutdown()


def post(text, key="ontoloki.toml"):
    Path("check.md").write_text(text, encoding="utf-8")
    pull_request.main("7", key, "check.md")


def test_each_ontology_has_one_comment_that_is_updated_in_place(comments):
    post("failed")
    comments[0]["body"] = quoted = comments[150]["body"]
    post("other", key="other.toml")
    post("passed \u03b2")

    assert [one["body"].splitlines()[1] for one in comments[150:]] == ["passed \u03b2", "other"]
    assert comments[0]["body"] == quoted


def test_a_run_that_broke_takes_back_an_earlier_pass(comments):
    post("passed")
    pull_request.main("7", "ontoloki.toml", "absent.md")

    assert ["could not run" in one["body"] for one in comments[150:]] == [True]


def test_a_token_that_may_not_write_gives_a_notice(comments, monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_TOKEN", "may-read")

    post("passed")

    assert len(comments) == 150
    assert re.match("::notice .*403.*pull-requests: write", capsys.readouterr().out)
