"""Dumps as they are downloaded: packed, in archives and folders, piped, or with a bad line."""

import bz2
import io
import lzma
import os
import tarfile
import threading
import zipfile

import pytest

import ontoloki
from ontoloki.base.errors import InputError
from ontoloki.read.sources import read_sources

LINES = [f'<http://e/s{n}> <http://e/p> "v{n}" .\n' for n in range(40)] + [
    "_:a <http://e/p> _:a .\n"
]
DUMP = "".join(LINES).encode()
MEMBERS = {"data/a.nt": DUMP, "README.txt": b"Read me", "__MACOSX/._a.nt": b"\0", "x.png": b"\0"}


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(members, mode="w:gz"):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=mode) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


PACKED = {
    **{"a.nt.bz2": bz2.compress(DUMP), "a.nt.xz": lzma.compress(DUMP), "a.zip": zipped(MEMBERS)},
    **{
        "a.tgz": tarred(MEMBERS),
        "a.tar.xz": tarred(MEMBERS, "w:xz"),
        "a.tar": tarred(MEMBERS, "w"),
    },
}


@pytest.mark.parametrize("name", PACKED)
def test_a_packed_file_reads_as_the_plain_one_and_a_cut_one_is_refused(save, triples, name):
    assert triples(save(name, PACKED[name])) == triples(save("a.nt", DUMP))
    with pytest.raises(InputError, match=f"{name}.*truncated"):
        triples(save(name, PACKED[name][: min(1000, len(PACKED[name]) // 2)]))


@pytest.mark.parametrize("pack", [zipped, tarred, lambda members: bz2.compress(members["a"])])
def test_the_limit_on_expansion_holds(save, pack):
    with pytest.raises(InputError, match="200 times"):
        read_sources([save("a", pack({"a": b" " * (17 << 20)}))])


def test_a_folder_is_its_files_but_not_earlier_output(save, triples, tmp_path):
    for name, content in (MEMBERS | {"out/results.json": b"{}", "out/rules.ttl": b"?"}).items():
        save(name, content)
    (file,) = read_sources([tmp_path]).files
    assert file.notices[0].examples == ("README.txt", "x.png")
    assert triples(tmp_path) == triples(tmp_path / "data/a.nt")


def test_in_a_folder_a_file_with_no_extension_goes_by_its_content(save, tmp_path):
    save("dump", DUMP)
    save("facts", "id,colour\nhttp://e/s1,red\n")
    save("pattern", "pattern_name: neuron\nclasses:\n  cell: CL:0000000\n")
    save("program", b"\x7fELF\0")

    dump, facts = read_sources([tmp_path]).files

    assert (dump.name, facts.name) == ("dump", "facts")
    assert dump.notices[0].examples == ("pattern", "program")


def test_an_ontologys_repository_stands_for_its_edit_file(save, triples, tmp_path):
    edit = save("src/ontology/zoo-edit.obo", "ontology: zoo\nimport: http://e/a.nt\n")
    entry = '<uri name="http://e/a.nt" uri="imports/a.nt"/>'
    save("src/ontology/catalog-v001.xml", f"<catalog>{entry}</catalog>")
    save("src/ontology/imports/a.nt", DUMP)
    save("src/patterns/data/part.tsv", "defined_class\twhole\nZOO:1\tZOO:2\n")
    save("zoo.obo", "ontology: zoo\n\n[Term]\nid: ZOO:9\n")

    notices = [str(notice) for file in read_sources([tmp_path]).files for notice in file.notices]

    assert triples(tmp_path) == triples(edit) > triples(edit.parent / "imports")
    assert "unless zoo-edit.obo imports them" in notices[0]


def test_the_modules_beside_an_edit_file_are_read_as_its_imports(save, tmp_path):
    save("zoo-edit.obo", "ontology: zoo\nimport: http://e/a.nt\n")
    save("catalog-v001.xml", '<catalog><uri name="http://e/a.nt" uri="imports/a.nt"/></catalog>')
    save("imports/a.nt", DUMP)
    save("facts.csv", "id,colour\nhttp://e/s1,red\n")

    found = read_sources([tmp_path])

    assert [span.stop - span.start for span in found.imported] == [len(LINES)]
    assert "facts.csv" in [file.name for file in found.files]


def test_the_answers_beside_a_control_are_not_read(triples, tmp_path):
    ontoloki.synth(out=tmp_path, scrambled=0.2)

    assert triples(tmp_path) == triples(tmp_path / "kb.ttl")


def test_a_member_is_named_by_its_archive_and_stays_inside_it(save, tmp_path):
    with pytest.raises(InputError, match=r"b\.zip.a\.ttl, line 1"):
        read_sources([save("b.zip", zipped({"../a.ttl": b"@prefix"}))])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe(save, triples, tmp_path):
    os.mkfifo(pipe := tmp_path / "63")
    threading.Thread(target=pipe.write_bytes, args=[PACKED["a.tgz"]], daemon=True).start()
    assert triples(pipe) == triples(save("a.nt", DUMP))


@pytest.mark.parametrize("name", ["a.nt", "dump"])
@pytest.mark.parametrize(
    "bad",
    [
        '<http://e/a> <http://e/p> "open .',
        "<http://e/a> <http://e/p> <http://e/b>",
        "<http://e/a .",
    ],
)
def test_a_bad_line_is_skipped_and_named(save, triples, notices, name, bad):
    path = save(name, "".join([*LINES[:9], bad + "\n", *LINES[9:]]))
    assert len(triples(path)) == len(LINES)
    (notice,) = notices(path).values()
    assert (notice.kind, notice.count, notice.examples[0][:8]) == ("warning", 1, "line 10:")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(DUMP[:-9], "line 41.*truncated"), (DUMP.replace(b'1"', b"1"), "too many")],
)
def test_a_cut_or_much_broken_dump_is_refused(save, content, cause):
    with pytest.raises(InputError, match=cause):
        read_sources([save("a.nt", content)])
