"""Tables as databases and tools write them, and as users describe them with --columns."""

import re

import pytest

import ontoloki
from ontoloki.base.errors import InputError, OntolokiError
from ontoloki.base.vocabulary import OBO

ONTOLOGY = "format-version: 1.2\n" + "".join(
    f"\n[Term]\nid: {stanza}\n"
    for stanza in (
        "GO:0000001\nname: bag\nnamespace: cellular_component",
        "GO:0000002\nname: wall\nnamespace: cellular_component\nrelationship: part_of GO:0000001",
        "GO:0000003\nname: cutting\nnamespace: molecular_function",
        "HP:0000001\nname: blue nails",
        "HP:0000002\nname: long toes",
    )
)
MD5 = "0123456789abcdef" * 2


@pytest.fixture
def loaded(tmp_path, show):
    """Load tables in which a bar between spaces stands for a tab, beside a small ontology."""

    def load(*tables, name="t.tsv", **options):
        (tmp_path / "o.obo").write_text(ONTOLOGY)
        paths = [tmp_path / (f"{n or ''}{name}") for n in range(len(tables))]
        for path, table in zip(paths, tables, strict=True):
            lines = [re.sub(r" *¦ *", "\t", line.strip()) for line in table.strip().splitlines()]
            path.write_text("\n".join(lines))
        return show(ontoloki.load(tmp_path / "o.obo", *paths, **options))

    return load


def literals(kb, name):
    return {literal.lexical for literal in kb.attributes[name].literals}


def test_hpo_annotations(loaded):
    rows = [
        *(("1", "", "1", "1/2"), ("1", "", "1", "0/4"), ("1", "NOT", "2", "")),
        *(("2", "", "2", "HP:0040281"), ("2", "", "1", "0/3")),
        *(("3", "", "2", "10%"), ("3", "", "1", "HP:0040285")),
    ]
    kb = loaded(
        "#version: 2025-01-16\n"
        "database_id¦disease_name¦qualifier¦hpo_id¦reference¦evidence¦frequency¦aspect\n"
        + "\n".join(f"OMIM:{d}¦ill {d}¦{q}¦HP:000000{t}¦PMID:1¦PCS¦{f}¦P" for d, q, t, f in rows)
    )
    assert kb.members["HP_0000001"] == {"OMIM_1"}
    assert kb.denied == {
        ("OMIM_1", "HP_0000002"),
        ("OMIM_2", "HP_0000001"),
        ("OMIM_3", "HP_0000001"),
    }
    assert not kb.links
    assert not kb.attributes
    assert set(kb.kb.relations.values()) == {OBO + "RO_0002200"}
    assert (kb.kb.files[1].version, kb.kb.names.label(OBO + "OMIM_2")) == ("2025-01-16", "ill 2")


@pytest.mark.parametrize(
    "table",
    [
        "ncbi_gene_id¦gene_symbol¦hpo_id¦hpo_name¦frequency¦disease_id\n"
        "10¦NAT2¦HP:0000001¦blue nails¦-¦OMIM:10\n11¦B¦HP:0000001¦blue nails¦0/2¦OMIM:11",
        "hpo_id¦hpo_name¦ncbi_gene_id¦gene_symbol¦disease_id\n"
        "HP:0000001¦blue nails¦10¦NAT2¦OMIM:10",
    ],
)
def test_hpo_genes(loaded, table):
    assert loaded(table).members["HP_0000001"] == {"NCBIGene_10"}


@pytest.mark.parametrize(
    ("table", "protein", "facts"),
    [
        (
            """#tax_id¦GeneID¦GO_ID¦Evidence¦Qualifier¦GO_term¦PubMed¦Category
            9606¦7¦GO:0000002¦IDA¦located_in¦wall¦-¦Component
            9606¦7¦GO:0000003¦IEA¦-¦cutting¦1|2¦Function
            9606¦8¦GO:0000003¦IDA¦NOT enables¦cutting¦-¦Function
            9606¦9¦GO:0000003¦IDA¦contributes_to¦cutting¦-¦Function""",
            "NCBIGene_7",
            set(),
        ),
        (
            f"sp|P1|A_HUMAN¦{MD5}¦90¦Pfam¦PF00001¦Saw¦1¦80¦1E-9¦T¦01-02-2024¦IPR000001¦Saws"
            "¦GO:0000002(InterPro)|GO:0000003(PANTHER)¦-\n"
            f"sp|P1|A_HUMAN¦{MD5}¦90¦Coils¦Coil¦Coil¦1¦9¦-¦T¦01-02-2024",
            "P1",
            {"has_domain"},
        ),
        (
            """## emapper-2.1.9
            #query¦seed_ortholog¦evalue¦score¦Description¦GOs¦EC¦PFAMs
            g1¦1.A¦1e-9¦200¦A saw¦GO:0000002,GO:0000003¦-¦Saw,Handle
            ## 1 queries scanned""",
            "g1",
            {"pfams"},
        ),
        (
            """Entry¦Entry Name¦Protein names¦Length¦Gene Ontology (GO)¦Pfam
            P1¦A_HUMAN¦Saw, long¦90¦wall [GO:0000002]; cutting [GO:0000003]¦PF00001;PF00002;""",
            "P1",
            {"length", "pfam"},
        ),
        ("GO:0000002¦wall¦g1\ncutting (GO:0000003)¦¦g1,1.0", "g1", set()),
        ("gene¦class\ng1¦GO:0000002; GO:0000003", "g1", set()),
    ],
    ids=["gene2go", "InterProScan", "eggNOG", "UniProt", "GMT", "plain"],
)
def test_go_terms_in_a_table_are_as_from_a_gaf(loaded, table, protein, facts):
    kb = loaded(table, name="t.gmt" if table.startswith("GO:") else "t.tsv")
    assert [kb.members[f"GO_000000{n}"] for n in (1, 2, 3)] == [{protein}] * 3
    assert kb.kb.types.nnz == 0
    assert kb.kb.relations[kb.classes.index("GO_0000003")] == OBO + "RO_0002327"
    assert {*kb.links, *kb.attributes} == facts


def test_terms_predicted_by_interproscan_are_known_for_that(loaded):
    kb = loaded(f"p¦{MD5}¦90¦Pfam¦PF00001¦Saw¦1¦80¦1¦T¦d¦IPR000001¦Saws¦GO:0000003").kb
    assert kb.provenance.from_signatures.sum() == 1
    assert kb.names.label(OBO + "Pfam_PF00001") == "Saw"


def test_kgx(loaded):
    kb = loaded(
        "id¦category¦name¦provided_by\nEX:d¦biolink:Disease¦ill¦me",
        """id¦subject¦predicate¦object¦negated
        e1¦EX:d¦biolink:has_phenotype¦HP:0000001¦False
        e2¦EX:d¦biolink:has_phenotype¦HP:0000002¦True""",
    )
    assert kb.members["Disease"] == {"EX_d"}
    assert kb.links == {"has_phenotype": {("EX_d", "HP_0000001")}}


def test_kgtk(tmp_path, show):
    edges = ["Q1 P31 Q5", "Q5 P279 Q9", "Q5 label 'lake'@en", "Q1 P17 Q7", "Q1 P2044 +12Q11573"]
    edges += ["Q1 P571 ^2001-02-03T00:00:00Z/11"]
    lines = ["id node1 label node2", *(f"e{n} {edge}" for n, edge in enumerate(edges))]
    (tmp_path / "e.tsv").write_text("\n".join(lines).replace(" ", "\t"))
    kb = show(ontoloki.load(tmp_path / "e.tsv"))
    assert (kb.members, kb.links) == ({"Q5": {"Q1"}, "Q9": {"Q1"}}, {"P17": {("Q1", "Q7")}})
    assert (literals(kb, "P2044"), literals(kb, "P571")) == ({"12"}, {"2001-02-03"})
    assert kb.kb.names.label("http://www.wikidata.org/entity/Q5") == "lake"


def test_bioportal(tmp_path, show):
    (tmp_path / "o.csv").write_text(
        "Class ID,Preferred Label,Synonyms,Definitions,Obsolete,CUI,Semantic Types,Parents\n"
        "http://e/A,animal,,,false,,,http://www.w3.org/2002/07/owl#Thing\nhttp://e/P,pet,,,false,,,\n"
        'http://e/C,cat,puss|mog,"Small; furry",false,C1,,http://e/A|http://e/P\n'
        "http://e/O,old,,,true,,,\n"
    )
    kb = show(ontoloki.load(tmp_path / "o.csv"))
    assert kb.members == {"A": {"C"}, "C": set(), "P": {"C"}}
    assert sorted(text for _, texts in kb.kb.texts.values() for text in texts) == [
        *("Small; furry", "mog", "puss")
    ]


@pytest.mark.parametrize(
    ("heading", "yes", "no"),
    [
        ("qualifier", "", "NOT"),
        ("Negated", "false", "TRUE"),
        ("flag", "-", "NOT"),
        ("not", "0", "1"),
    ],
)
@pytest.mark.parametrize("term", ["HP:0000001", "Blue"])
def test_a_column_that_negates_a_row_is_honoured(loaded, heading, yes, no, term):
    other = "HP:0000002"
    kb = loaded(f"id¦{heading}¦class\na¦{yes}¦{term}\nb¦{no}¦{term}\nb¦{yes}¦{other}")
    name = term.replace(":", "_")
    assert (kb.members[name], kb.denied, kb.attributes) == ({"a"}, {("b", name)}, {})


def test_a_name_beside_a_term_is_no_fact_but_a_perfect_feature_is(loaded):
    rows = [("HP:0000001¦blue nails¦skin", "HP:0000002¦long toes¦bone")[n % 2] for n in range(6)]
    kb = loaded("id¦class¦sign¦organ\n" + "\n".join(f"d{n}¦{row}" for n, row in enumerate(rows)))
    assert list(kb.attributes) == ["organ"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["PF1,PF2", "PF3, PF4"], {"PF1", "PF2", "PF3", "PF4"}),
        (["red, blue", "blue", "red"], {"red", "blue"}),
        (["Lyon, France", "Nice, France", "France"], {"Lyon, France", "Nice, France", "France"}),
        (["1,5", "5", "1"], {"1.5", "5.0", "1.0"}),
    ],
)
def test_commas_separate_what_is_plainly_a_list(loaded, cells, values):
    rows = (f"d{n}¦HP:0000001¦{cell}" for n, cell in enumerate(cells))
    assert literals(loaded("id¦class¦tag\n" + "\n".join(rows)), "tag") == values


def test_columns_by_heading_and_by_number(loaded):
    rows = "7¦HP:0000001¦seen¦red,tall¦x\n7¦HP:0000002¦unseen¦¦y"
    roles = "t.tsv: {}=instance NCBIGene:, {}=class, {}=not unseen, {}=list look"
    for table, columns in (
        (f"gene¦a, b¦c¦d¦e\n{rows}", ("Gene", "a, b", "c", "d")),
        (rows, "1234"),
    ):
        kb = loaded(table, columns=roles.format(*columns))
        assert kb.members["HP_0000001"] == {"NCBIGene_7"}
        assert kb.denied == {("NCBIGene_7", "HP_0000002")}
        assert (list(kb.attributes), literals(kb, "look")) == (["look"], {"red", "tall"})


@pytest.mark.parametrize("header", ["who¦sign¦organ\n", ""])
def test_an_error_shows_the_columns_that_mend_it(loaded, header):
    table = header + "ex:a¦HP:0000001¦skin\nex:b¦HP:0000002¦bone"
    with pytest.raises(InputError) as raised:
        loaded(table)
    kb = loaded(table, columns=re.search("--columns '(.*)'", str(raised.value))[1])
    assert kb.members["HP_0000002"] == {"ex_b"}


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("id=instance", "FILE: COLUMN=ROLE"),
        ("t.tsv: id=instanse", "with one of instance"),
        ("t.tsv: class=fact", "must be the instance"),
        ("u.tsv: id=instance", "not an input"),
        ("*.tsv: gene=instance", "the columns are id, class"),
        ("t.tsv: id=instance, class=not", "neither yes nor no"),
    ],
)
def test_columns_that_cannot_be_meant_are_refused(loaded, columns, cause):
    with pytest.raises(OntolokiError, match=cause):
        loaded("id¦class¦x\na¦HP:0000001¦1", columns=columns + ", x=fact")


TEMPLATE = """Identifier¦Name¦Kind¦Parent¦Genus¦Part¦Meaning¦Source¦Flag
    ID¦LABEL¦TYPE¦SC % SPLIT=|¦EC %¦EC 'is in' some %¦A definition¦>A rdfs:comment¦I is in
    EX:0¦is in¦object property
    EX:1¦boat
    EX:2¦sail boat¦¦boat|GO:0000001¦¦¦Has a sail.¦me
    EX:3¦bagged boat¦class¦¦boat¦bag
    EX:4¦toy¦¦boat|('is in' some bag)
    EX:5¦Ann's¦sail boat¦¦¦¦¦¦EX:6"""


def test_a_robot_template(loaded):
    kb = loaded(TEMPLATE, instances="subclasses")
    assert (kb.members["EX_1"], kb.members["EX_3"]) == ({"EX_2", "EX_3", "EX_4"}, {"EX_4"})
    assert kb.kb.texts[OBO + "IAO_0000115"] == ([OBO + "EX_2"], ["Has a sail."])
    kb = loaded(TEMPLATE, instances="individuals")
    assert (kb.members["GO_0000001"], kb.links) == ({"EX_5"}, {"EX_0": {("EX_5", "EX_6")}})
    with pytest.raises(InputError, match=r"line 6: .*label 'sack'"):
        loaded(TEMPLATE.replace("boat¦bag", "boat¦sack"))
