import csv
import datetime
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontoloki.base.errors import InputError
from ontoloki.base.notices import ColumnType
from ontoloki.base.vocabulary import LABEL, OBO, SUBCLASS_OF, TYPE, XSD, Literal
from ontoloki.read.sources import read_sources
from ontoloki.read.tables.datatypes import Values, type_columns
from ontoloki.read.tables.rows import read_rows

NEW = "urn:ontoloki:"
PROTEIN = "http://purl.uniprot.org/uniprot/Q9Y217"
CLEAN = """instance,class,label,mass,born,tame
ex:a,Cat,Zoë,1250.5,2021-03-14,true
ex:b,Cat,猫,0.25,2019-11-02,false
ex:c,Bird,"Tweety, jr",-3,2020-01-05,true
"""


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def typed(*cells, heading="x", like=None):
    type_columns([column := Values(heading, cells, like)], "TSV")
    literals = column.literals
    return [
        literals[cell] and literals[cell].lexical if cell in literals else "text" for cell in cells
    ]


def test_a_wide_table_gives_memberships_labels_and_typed_facts(save, triples):
    assert {(p, o) for s, p, o in triples(save("t.csv", CLEAN)) if s == OBO + "ex_a"} == {
        (TYPE, NEW + "Cat"),
        (LABEL, Literal("Zoë")),
        (NEW + "mass", Literal("1250.5", XSD + "double")),
        (NEW + "born", Literal("2021-03-14", XSD + "date")),
        (NEW + "tame", Literal("true", XSD + "boolean")),
    }


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace('"Tweety\t jr"', "Tweety, jr").encode("utf-16"),
        "Pets, as of May,,,,,\n,,,,,\n"
        + CLEAN.replace("\nex:b", "\n\n,,,\nex:b")
        + "Total,,,1247.75,,\n",
        CLEAN + CLEAN,
        "".join(f"{n or ''},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
        "sep=;\nInstance ; CLASS ;Label;mass;born;tame\n"
        "ex:a;Cat;Zoe\u0308;1.250,5;14.03.2021;TRUE\nex:b ;Cat;猫;0,25;02.11.2019;False\n"
        "EX:c;Bird;Tweety, jr;\u22123;05.01.2020;yes\n",
        CLEAN.replace("1250.5", '"1,250.5"')
        .replace("2021-03-14", "3/14/2021")
        .replace("2019-11-02", "11/2/2019")
        .replace("2020-01-05", "5 Jan 2020"),
        workbook(
            notes=[["About these pets"]],
            pets=[
                ["Pets"],
                [],
                [None, "instance", "class", "label", "mass", "born", "tame"],
                [None, "ex:a", "Cat", "Zoë", 1250.5, datetime.date(2021, 3, 14), True],
                [None, "ex:b", "Cat", "猫", 0.25, datetime.date(2019, 11, 2), False],
                [None, "ex:c", "Bird", "Tweety, jr", -3, datetime.date(2020, 1, 5), True],
            ],
        ),
    ],
    ids=["windows", "unicode-text", "titles", "twice", "row-numbers", "german", "american", "xlsx"],
)
def test_a_table_as_people_save_it_reads_as_the_clean_one(save, triples, content):
    assert triples(save("saved.dat", content)) == triples(save("clean.csv", CLEAN))


def test_long_and_wide_forms_agree(save, triples):
    header, *rows = csv.reader(CLEAN.splitlines())
    cells = [
        f"{row[0]}\t{name}\t{cell}"
        for row in rows
        for name, cell in zip(header[1:], row[1:], strict=True)
    ]
    long = save("long.tsv", "\n".join(["instance\tproperty\tvalue", *cells]))
    assert triples(long) == triples(save("wide.csv", CLEAN))


def test_a_hierarchy_with_two_parents_in_a_cell(save, triples):
    found = triples(save("t.tsv", "class\tparent\tlabel\nA\t\tany\nB\nC\tA|B\tboth\n"))
    assert {(s, o) for s, p, o in found if p == SUBCLASS_OF} == {
        (NEW + "C", NEW + "A"),
        (NEW + "C", NEW + "B"),
    }


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234", "2,5"], ["1.234", "2.5"]),
        (["1,234", "2,500,000"], ["1234", "2500000"]),
        (
            ["1.234", "1e3", "12%", "(2)", "NA", "-"],
            ["1.234", "1000.0", "0.12", "-2.0", None, None],
        ),
        (["1", "2", "X"], ["1", "2", "text"]),
        (["007", "012"], ["text", "text"]),
        (["3.1.3", "2.7.11"], ["text", "text"]),
        (["01/02/2024", "13/02/2024"], ["2024-02-01", "2024-02-13"]),
        (["March 3rd, 2024", "4-Mar-24"], ["2024-03-03", "2024-03-04"]),
        (["1/13/2024 2:30 PM"], ["2024-01-13T14:30:00"]),
        (["none", "red"], ["text", "text"]),
        (["31.01.24", "01.02.24"], ["2024-01-31", "2024-02-01"]),
        (["6.79 kg", "2kg", "3"], ["6.79", "2.0", "3.0"]),
        (["6 kg", "20 g"], ["text", "text"]),
        (["1A", "2A"], ["text", "text"]),
        (["1.200", "950", "12.000"], ["1200", "950", "12000"]),
        (["45322", "2024-02-01"], ["2024-01-31", "2024-02-01"]),
    ],
)
def test_the_column_decides_how_a_cell_is_read(cells, expected):
    assert typed(*cells) == expected


@given(st.lists(st.decimals(-(10**7), 10**7, places=2), min_size=1, max_size=5, unique=True))
def test_numbers_survive_either_convention(numbers):
    english = [f"{number:,}" for number in numbers]
    german = [cell.translate(str.maketrans(",.", ".,")) for cell in english]
    for cells in (english, german):
        assert list(map(float, typed(*cells))) == list(map(float, numbers))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            "id\tborn\nex:a\t03/03/2024\nex:b\t01/02/2024\n",
            "line 3: '01/02/2024' may have the day or",
        ),
        ("id\tmass\nex:a\t1,234\n", "line 2: '1,234' may have a decimal mark"),
        ("id;mass\nex:a;1.234\n", "line 2: '1.234' may have a decimal mark"),
        ("id,mass\nex:a,1\nex:b,1,5\n", "line 3: the row has 3 cells"),
        ('id,label\nex:a,"open\nex:b,x\n', "line 2: a quotation mark"),
        ("ex:a\teats\tex:b\nex:c\teats\tex:d\n", "line 1: the first row is data"),
        ("id,label\nex:a,Zoë\n".encode("cp1252"), "line 2: the text is not UTF-8"),
        ("id,label\n", "no rows"),
        ("id,mass\na,950\nb,1.234\n", "line 3: '1.234' may have a decimal mark"),
        ("id,mass\n1.23457E+15,1\n1.23457E+15,2\n", "line 2: .* rounded by a spreadsheet"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(save, content, cause):
    with pytest.raises(InputError, match=cause):
        read_sources([save("t.csv", content)])


def test_words_in_another_case_are_one_value_but_genotypes_are_not(save, triples):
    table = save("t.csv", "id,colour,genes\na,red,Aa\nb,red,AA\nc,RED,aa\n")
    values = {o.lexical for _, p, o in triples(table) if p.startswith(NEW)}
    assert values == {"red", "Aa", "AA", "aa"}


@pytest.mark.parametrize(
    "row",
    [
        "UniProtKB.:P18031,hasDomain,Pfam:PF00102",
        "UniProtKB:P18031.,hasDomain,Pfam:PF00102",
        "P18031.,hasDomain,Pfam:PF00102",
        "UniProtKB:P18031,hasDomain.,Pfam:PF00102",
        "UniProtKB:P18031,hasDomain,Pfam.:PF00102",
        "UniProtKB:P18031,hasDomain,Pfam:PF00102.",
        "UniProtKB:P18031,Source.,Pfam",
        "UniProtKB:P18031,Source,Pfam.",
    ],
)
def test_a_stray_full_stop_makes_no_new_name(phosphatases, save, triples, row):
    others = "".join(f"UniProtKB:{name},Source,Pfam\n" for name in ("P60484", "Q05D32"))
    table = f"instance,property,value\n{others}{{}}\n".format

    stray = triples(phosphatases, save("a.csv", table(row)))

    assert stray == triples(phosphatases, save("a.csv", table(row.replace(".", ""))))


def test_a_full_stop_may_end_a_name(save, triples):
    found = triples(save("a.csv", "instance,class\ndbr:Apple_Inc.,dbo:Company\n"))

    assert "http://dbpedia.org/resource/Apple_Inc." in {subject for subject, *_ in found}


def test_skipped_rows_are_counted(save, notices):
    found = notices(save("t.csv", "Title\ninstance,property,value\na,a,A\n,p,2\nb,p,\nc,p,NA\n"))
    assert {message: notice.count for message, notice in found.items()} == {
        "title rows": 1,
        "rows with no identifier": 1,
        "rows with no property or no value": 1,
        "cells that mark a missing value": 1,
    }


@pytest.mark.parametrize(
    "name",
    [
        "up:Q9Y217",
        "UniProtKB:Q9Y217",
        "uniprotkb:Q9Y217",
        "Q9Y217",
        "q9y217",
        "MTMR6",
        PROTEIN,
        f"<{PROTEIN}>",
    ],
)
def test_each_spelling_of_an_instance_joins_the_graph(phosphatases, save, triples, name):
    table = save("a.tsv", f"gene\thas domain\n{name}\tPfam:PF99999\n")
    fact = (
        PROTEIN,
        "http://example.org/phosphatases#hasDomain",
        "http://purl.uniprot.org/pfam/PF99999",
    )
    assert fact in triples(table, phosphatases)


def test_a_given_prefix_applies_to_tables(phosphatases, save, triples):
    table = save("a.tsv", "gene\tsize\nmine:217\t3\n")
    found = triples(table, phosphatases, prefixes={"mine": PROTEIN[:-3]})
    assert (PROTEIN, NEW + "size", Literal("3", XSD + "integer")) in found


def test_bare_names_join_across_tables_and_link_instances(save, triples):
    facts = save("a.csv", "person,knows,domain\nann,bob,cat\n")
    members = save("z.csv", "instance,class\nex:ann,Cat\nex:bob,cat\nex:bob,Cat\n")
    assert {(p, o) for s, p, o in triples(facts, members) if s == OBO + "ex_ann"} == {
        (TYPE, NEW + "Cat"),
        (NEW + "knows", OBO + "ex_bob"),
        (NEW + "domain", Literal("cat")),
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("gene,size\nx1,3\n", "'x1' may be a:x1 or b:x1"),
        ("gene,size\nc:x1,3\n", "joins nothing.*'c:x1'.*'a:x1'"),
        ("x2,red\nx3,blue\n", "the first row is about 'x2'"),
    ],
)
def test_a_table_that_does_not_join_is_refused(save, content, cause):
    members = save("m.csv", "instance,class\na:x1,A\nb:x1,A\na:x2,A\na:x3,A\n")
    with pytest.raises(InputError, match=cause):
        read_sources([members, save("f.csv", content)])


def test_tables_that_join_only_each_other_are_refused(phosphatases, save):
    tables = save("m.csv", "instance,class\nann,A\n"), save("f.csv", "instance,age\nann,3\n")
    with pytest.raises(InputError, match="joins nothing"):
        read_sources([phosphatases, *tables])
    assert NEW + "ann" in read_sources([phosphatases, *tables], must_join=False).terms


def test_every_sheet_of_a_workbook_is_read(save, triples):
    book = workbook(
        members=[["instance", "class"], ["ann", "A"]], facts=[["who", "age"], ["ann", 3]]
    )
    assert {p for s, p, _ in triples(save("b.xlsx", book)) if s == NEW + "ann"} == {
        TYPE,
        NEW + "age",
    }


def test_the_yeast_table_joins_its_annotations_by_bare_accession(data):
    folder = data / "go-yeast"
    _, table = read_sources(
        [folder / "protein_properties.tsv.gz", folder / "goa_yeast.gaf.gz"]
    ).files
    assert table.read == {"facts": 5768 * 28}
    assert [notice.count for notice in table.notices] == [5768]


_CELL = st.text(st.sampled_from('ab é,;"\t\n'), max_size=6).map(lambda text: f"x{text}x")


@given(
    st.lists(st.lists(_CELL, min_size=3, max_size=3), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_rows_come_back_as_the_csv_module_quoted_them(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.mktemp("rows") / "rows"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows([list("abc"), *rows])
    assert [row.cells for row in read_rows(path).rows] == rows


def test_rows_keep_their_line_numbers(save):
    table = read_rows(save("p.csv", "Pairs, May 2024\n\nleft,right\n\na,b\nc\n"))
    assert table.header == (3, ["left", "right"])
    assert list(table.rows) == [(5, ["a", "b"]), (6, ["c", ""])]


def test_a_heading_tells_day_numbers_and_codes_from_quantities():
    assert typed("45322", "45323.5", heading="Date sold")[1] == "2024-02-01T12:00:00"
    assert typed("45322", heading="price") == ["45322"]
    assert typed("250.1", "250.10", heading="icd") == ["text", "text"]
    assert typed("250.1", "250.10", heading="mass") == ["250.1", "250.1"]


@pytest.mark.parametrize(
    ("training", "cells", "expected"),
    [
        ("2024-02-01", ["2024-10-15 10:30"], ["2024-10-15"]),
        ("13/02/2024", ["01/02/2024"], ["2024-02-01"]),
        ("yes", ["Y", "maybe"], ["true", "text"]),
        ("1.5", ["55 kg", "2 kg", "54"], ["text", "text", "54.0"]),
        ("3.101,5", ["5.200"], ["5200.0"]),
        ("A7", ["12"], ["text"]),
    ],
)
def test_new_cells_are_typed_as_in_training(save, training, cells, expected):
    (file,) = read_sources([save("t.tsv", f"id\tx\na\t{training}\n")]).files
    assert isinstance(like := file.columns[NEW + "x"], ColumnType)
    assert typed(*cells, like=like) == expected


@pytest.mark.parametrize(
    ("content", "words", "count"),
    [
        ("id,class,w\na,X,1\nb,,2\nc,,3\n", "rows with no class", 2),
        ("id,class,w\nname,group,kg\na,X,1.5\nb,Y,2.5\n", "rows of units", 1),
        ("id,class,w\n# 1,X,1\nb,Y,3\n", "as comments", 1),
        ("id,class,w,w\na,X,1,100\n", "properties of their own", 1),
        ("id,class,w\na,X,1\na,X,2\n", "repeat an identifier", 1),
    ],
)
def test_rows_and_columns_that_are_dropped_or_merged_are_counted(
    save, notices, content, words, count
):
    found = notices(save("t.csv", content))
    assert [notice.count for message, notice in found.items() if words in message] == [count]


@pytest.mark.parametrize(
    ("heading", "numbers", "joins"),
    [("gene_id", "12", False), ("id", "1789", False), ("id", "12", True), ("mim", "1789", True)],
)
def test_a_gene_number_does_not_join_a_disease(save, triples, heading, numbers, joins):
    diseases = save("a.csv", "instance,class\nOMIM:1,A\nOMIM:2,A\n")
    table = save("b.csv", f"{heading},size\n" + "".join(f"{n},big\n" for n in numbers))
    found = triples(diseases, table, must_join=False)
    assert ((OBO + "OMIM_1", NEW + "size", Literal("big")) in found) == joins
