import gzip
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import rdflib
from sklearn.metrics import roc_auc_score

import ontoloki
from ontoloki import OntolokiError
from ontoloki.embeddings.training import gensim_models

TYROSINE = "protein tyrosine phosphatase activity"


def test_gensim_and_pandas_read_what_is_written(saved):
    result, folder = saved

    keyed = gensim_models().KeyedVectors.load_word2vec_format(folder / "vectors.txt")
    table = pd.read_csv(folder / "vectors.tsv", sep="\t", index_col="label")

    assert len(keyed) == len(table) == 181 + 279
    expected = result.vectors[TYROSINE]
    assert np.array_equal(keyed["http://purl.obolibrary.org/obo/GO_0004725"], expected)
    assert table.loc[TYROSINE, "d1":].tolist() == pytest.approx(expected)


def test_the_measure_is_gensims_cosine(saved, enzymes):
    keyed = gensim_models().KeyedVectors.load_word2vec_format(saved[1] / "vectors.txt")
    comparer = ontoloki.similarity(enzymes, measure="opa2vec", vectors=saved[1] / "vectors.txt")
    keys = keyed.index_to_key[::40]

    expected = np.array([[keyed.similarity(a, b) for b in keys] for a in keys])

    assert comparer.matrix(keys).values == pytest.approx(expected, abs=1e-5)
    assert comparer.pairs(keys, keys[::-1]) == pytest.approx(expected[::-1].diagonal(), abs=1e-5)


@pytest.mark.parametrize("method", ["onto2vec", "opa2vec", "sparse"])
def test_saved_vectors_score_as_fresh_ones(method, enzymes, tmp_path):
    ontoloki.embed(enzymes, method=method, out=tmp_path)

    fresh = ontoloki.similarity(enzymes, measure=method)
    reused = ontoloki.similarity(enzymes, measure=method, vectors=tmp_path / "vectors.txt")

    assert np.array_equal(fresh.matrix().values, reused.matrix().values)


def test_triple_order_and_hash_seed_change_no_byte(saved, phosphatases, tmp_path):
    triples = rdflib.Graph().parse(phosphatases).serialize(format="nt").splitlines()
    (tmp_path / "kb.nt").write_text("\n".join(sorted(triples, key=lambda line: line[::-1])))
    command = [sys.executable, "-m", "ontoloki", "embed", tmp_path / "kb.nt", "--out", tmp_path]

    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True)

    assert (tmp_path / "vectors.txt").read_bytes() == (saved[1] / "vectors.txt").read_bytes()


def test_another_seed_gives_other_vectors(saved, enzymes):
    assert not np.allclose(ontoloki.embed(enzymes, seed=1).vectors.values, saved[0].vectors.values)


@pytest.mark.parametrize("method", ["onto2vec", "opa2vec", "sparse"])
def test_classes_of_one_branch_are_more_alike(method, kb_from_turtle):
    leaves = [(a, b, c) for a in "ABC" for b in "xyz" for c in "1234"]
    kb = kb_from_turtle(
        "".join(
            f":{a}{b}{c} rdfs:subClassOf :{a}{b} . :{a}{b} rdfs:subClassOf :{a} ."
            f":{a} rdfs:subClassOf :Top ."
            for a, b, c in leaves
        )
    )

    values = ontoloki.similarity(kb, measure=method).matrix(list(map("".join, leaves))).values

    above = np.triu_indices(len(leaves), 1)
    for depth in (1, 2):
        together = np.array([[a[:depth] == b[:depth] for a in leaves] for b in leaves])
        assert roc_auc_score(together[above], values[above]) > 0.85


@pytest.mark.parametrize("name", ["words.txt", "words.txt.gz", "words.bin"])
def test_word_vectors_join_classes_that_share_no_word(name, kb_from_turtle, tmp_path):
    topics = [[f"topic{topic}word{word}" for word in range(24)] for topic in range(4)]
    random = np.random.default_rng(0)
    text = [random.choice(topics[n % 4], 8).tolist() for n in range(2000)]
    gensim_models().Word2Vec(text, vector_size=16, sg=1, workers=1).wv.save_word2vec_format(
        str(tmp_path / name), binary=name.endswith("bin")
    )
    labels = [" ".join(words[at : at + 4]) for words in topics for at in range(0, 24, 4)]
    kb = kb_from_turtle(
        "".join(f':C{n} rdfs:subClassOf :Top ; rdfs:label "{x}" .' for n, x in enumerate(labels))
    )
    above = np.triu_indices(24, 1)

    def separation(**options):
        vectors = ontoloki.embed(kb, **options).vectors
        rows = np.array([vectors[f"C{n}"] for n in range(24)])
        return roc_auc_score(above[0] // 6 == above[1] // 6, (rows @ rows.T)[above])

    assert separation(word_vectors=tmp_path / name) > 0.9
    assert separation(dimensions=16) < 0.7


def test_word_vectors_from_the_ontologys_own_text_keep_subclasses_near(enzymes, tmp_path):
    text = [label.lower().split() for label in enzymes.names.labels.values()]
    words = (
        gensim_models().Word2Vec(text, vector_size=16, min_count=1, sg=1, epochs=30, workers=1).wv
    )
    words.save_word2vec_format(str(tmp_path / "words.txt"))

    vectors = ontoloki.embed(enzymes, word_vectors=tmp_path / "words.txt").vectors

    rows = np.array([vectors[iri] for iri in enzymes.taxonomy.iris])
    pairs = np.triu_indices(len(rows), 1)
    linked = (enzymes.taxonomy.is_a + enzymes.taxonomy.is_a.T).toarray()
    assert rows.shape[1] == 16
    assert roc_auc_score(linked[pairs], (rows @ rows.T)[pairs]) > 0.7


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", b"", "line 1: expected a name"),
        ("v.txt", b"2 2\nGO:0004725 1 2\n", "ends after 1 of its 2"),
        ("v.txt", b"2 2\nother 1 2\nGO:0004725 1\n", "line 3: expected a name"),
        ("v.txt", b"1 2\nGO:0004725 1 nan\n", "line 2: expected a name"),
        ("v.txt", b"1 2\nother 1 2\n", "no class or instance"),
        ("v.tsv", b"id\tlabel\td1\n", "as in vectors.txt"),
        ("v.txt.gz", gzip.compress(b"1 2\nGO:0004725 1 2\n")[:-9], "truncated"),
        ("v.bin", b"3 200\nword \x00\x01", "binary"),
    ],
    ids=["empty", "cut", "ragged", "nan", "foreign", "table", "gzip", "binary"],
)
def test_bad_vector_files_are_named(name, content, message, enzymes, tmp_path):
    (tmp_path / name).write_bytes(content)

    with pytest.raises(OntolokiError, match=message) as raised:
        ontoloki.embed(enzymes, vectors=tmp_path / name)

    assert name in str(raised.value)


def test_a_term_without_a_saved_vector_has_no_similarity(enzymes, tmp_path):
    (tmp_path / "v.txt").write_text("GO:0004725 1 0\nGO:0004721 1 1\n")

    comparer = ontoloki.similarity(enzymes, measure="onto2vec", vectors=tmp_path / "v.txt")

    assert comparer.pair("GO:0004725", "GO:0004721") == pytest.approx(0.5**0.5)
    assert np.isnan(comparer.pair("GO:0004725", "phosphatase activity"))
    assert comparer.notices[-1].count == 181 + 279 - 2


def test_without_gensim_the_message_says_what_to_install(run, phosphatases, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)

    refused = run("embed", phosphatases, "--out", tmp_path)

    assert refused.exit_code == 2
    assert "pip install 'ontoloki[embeddings]'" in refused.output
    assert run("embed", phosphatases, "--method", "sparse", "--out", tmp_path).exit_code == 0


def test_the_map_is_coloured_by_the_level_asked_for(saved, enzymes, tmp_path):
    result = ontoloki.embed(
        enzymes,
        vectors=saved[1] / "vectors.txt",
        root="phosphoprotein phosphatase activity",
        out=tmp_path,
    )

    drawn = result.map
    groups = dict(zip(drawn.names, drawn.groups, strict=True))
    assert groups["PTPN11 (UniProtKB:Q06124)"] == TYROSINE
    assert not any(name.startswith("FBP1 ") for name in groups)
    distances = np.linalg.norm(drawn.points[:, None] - drawn.points, axis=2)
    neighbour = distances.argsort(axis=1)[:, 1]
    assert np.mean(drawn.groups[neighbour] == drawn.groups) > 0.7
    assert "PTPN11" in (tmp_path / "map.html").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--level", "40"], "no level 40"),
        (["--root", "phosphatase activty"], "did you mean"),
        (["--method", "sparse", "--map"], "no map"),
        (["--method", "onto2vec", "--word-vectors", "w.txt"], "only opa2vec"),
        (["--dimensions", "1"], "dimensions"),
        (["--vectors", "absent.txt"], "no such file"),
    ],
)
def test_requests_that_cannot_work_write_nothing(words, message, run, phosphatases, tmp_path):
    refused = run("embed", phosphatases, "--out", tmp_path, *words)

    assert (refused.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in refused.output
