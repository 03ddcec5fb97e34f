import pytest
from openpyxl import Workbook

from modeling.errors import InputError
from tests.alignment.sources import (
    BASE_FACTS,
    BASE_TEXT,
    BIRTHS,
    HEADER,
    SENTENCES,
    STORIES,
    facts_of,
    rows_of,
    table,
)

TABLES = {
    "other titles": ["Object;Subject;Predicate", *table([(t, h, r) for h, r, t in BIRTHS], ";")],
    "entities": ["Births", "", "entity1,entity2,relation", *table((h, t, r) for h, r, t in BIRTHS)],
    "repeated": [HEADER, *table(BIRTHS[::-1] * 2), "Alda_p,born_in,Town_0", "Alda P,,Town 1"],
    **{
        f"bare {order}": table(([row[at] for at in order] for row in BIRTHS), "\t")
        for order in [(0, 1, 2), (0, 2, 1), (1, 0, 2)]
    },
}


@pytest.mark.parametrize("shape", TABLES)
def test_a_fact_table_reads_alike_however_it_is_saved(build, shape):
    assert rows_of(build(kb=TABLES[shape])) == rows_of(build())


def test_facts_come_from_workbooks_and_from_chosen_columns(build, tmp_path):
    book = Workbook()
    for row in BIRTHS:
        book.active.append(row)
    book.save(tmp_path / "facts.xlsx")
    backwards = table(row[::-1] for row in BIRTHS)
    for built in (
        build(kb=(tmp_path / "facts.xlsx").read_bytes()),
        build(kb=backwards, columns="head=3,relation=2,tail=1"),
        build(kb=["Where,How,Who", *backwards], columns="head=who,relation=how,tail=where"),
    ):
        assert rows_of(built) == rows_of(build())


def test_aliases_are_marked_as_they_stand_and_misses_are_listed(build):
    aliases = [
        "Entity,Aliases",
        'ada_lind,"Ada|Lind, A.; The Countess"',
        "Leeds,['Loidis']",
        "No,N",
    ]
    text = BASE_TEXT + "Lind, A. saw Loidis. Ada, or Ada Lind, is one person."
    built = build(text, [*BASE_FACTS, "Ada Lind,saw,Leeds", "Bob,saw,Leeds"], aliases)
    assert facts_of(built) == {("Ada Lind", "saw", "Leeds", "[Lind, A.] saw {Loidis}.")}
    found = built.summary["alignment"]
    assert (found["sentences"], found["sentences_with_a_pair"]) == (4, 3)
    assert (found["facts"], found["facts_found"]) == (4, 3)
    assert found["some_entities_never_found"] == ["Bob"]
    assert found["some_aliases_never_found"] == ["The Countess"]


def test_a_table_of_ids_takes_its_names_from_the_alias_table(build):
    kb, names = [*BASE_FACTS, "Q1,r,Q2"], ["id,name", "Q1,Ada", "Q2,Leeds"]
    built = build(BASE_TEXT + "In Q2, Ada saw Leeds. Ada liked Q2.", kb, names)
    assert facts_of(built) == {("Q1", "r", "Q2", "In Q2, [Ada] saw {Leeds}.")}
    assert list(built.corpus.entity_names)[:2] == ["Ada", "Leeds"]


def test_a_name_of_several_entities_is_left_out_and_reported(build):
    kb = ["head_id,head,relation,tail_id,tail", ",Xan,left,,Yor", ",Xen,left,,Yur"]
    kb += ["1,Ada,in,2,New Leeds", "1,Ada,in,3,New Leeds", "1,Ada,in,4,Leeds"]
    kb += [",Ada,ate,5,apple", "1,Ada,at,6,Apple"]
    built = build(BASE_TEXT + "Ada saw New Leeds. Ada had an apple at Apple.", kb)
    assert {row[:3] for row in facts_of(built)} == {("1", "ate", "5"), ("1", "at", "6")}
    assert built.summary["alignment"]["some_ambiguous_names"] == [
        {"name": "New Leeds", "mentions": 1, "entities": ["2", "3"]}
    ]


def test_descriptions_feed_the_filter(build):
    built = build(descriptions=["name,description", "alda_p,Of Town 0."])
    assert sum(built.summary[split]["linked_positive_pairs"] for split in ("train", "test")) == 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"text": "Nothing here."}, r"(?s)facts.csv: no pair .*never found: 24 \(“Alda P”"),
        ({"text": ""}, "text.txt has no text"),
        ({"text": STORIES[0]}, "only one pair"),
        ({"text": b"Fine.\ncaf\xe9 noir"}, "text.txt, line 2: this is not UTF-8"),
        ({"text": '{"body": "Ada"}'}, "text.txt, line 1: not a complete JSON object with the key"),
        ({"text": '{"text": "A"}\n{"text": "B'}, "text.txt, line 2: not a complete JSON"),
        ({"kb": [HEADER, "A,in,B", "A,In,C"]}, "facts.csv: The labels “In” and “in” differ"),
        (
            {"kb": [f"head_id,tail_id,{HEADER}", "1,2,Ada,in,Ur", "2,3,Bo,in,Ely"]},
            "line 3: the id 2 is “Bo”, but on line 2 it is “Ur”",
        ),
        ({"language": "German"}, "language must be a code"),
        ({"kb": ""}, "facts.csv, line 1: no column named head"),
        ({"kb": [HEADER]}, "facts.csv has no facts"),
        ({"kb": [HEADER, "Ada,,Leeds"]}, "facts.csv, line 2: no head, relation or tail"),
        ({"kb": ["head,kind,tail", *table(BIRTHS)]}, "no column named relation.*--columns"),
        ({"kb": ["who,how,where", *table(BIRTHS)]}, "line 1: no header says which column"),
        ({"kb": ["Ada,in,Leeds", "Bob,in,Leeds"]}, "--columns head=1,relation=2,tail=3"),
        ({"columns": "head=1,relation=2,tail=9"}, "only 3 columns"),
        ({"aliases": ["name,alias", "Nobody,No"]}, "aliases.csv has no entity of the fact table"),
        ({"aliases": ["Alda P,Al"]}, "aliases.csv, line 1: no column named name, alias"),
        ({"test_share": 20}, "test_share must be a number from"),
        ({"lines": "words"}, "lines must be one of"),
    ],
)
def test_what_cannot_be_built_is_refused_with_its_cause(build, given, message):
    with pytest.raises(InputError, match=message):
        build(**given)


@pytest.mark.parametrize(("label", "options"), [("unknown", {}), ("nil", {"na": "nil"})])
def test_a_tables_own_na_label_and_placeholders_make_no_facts(build, label, options):
    kb = [*BASE_FACTS, f"Ada,{label},Ur", "Ada,died_in,-"]
    built = build(f"{BASE_TEXT}Ada - a poet - saw Ur.", kb, **options)
    assert {row[:3] for row in rows_of(built)} == {("Ada", "NA", "Ur"), ("Ur", "NA", "Ada")}
    assert (built.summary["na_labels"], built.summary["skipped"]) == (["NA", label], 1)


def test_a_dash_is_no_id_and_a_second_name_no_clash(build):
    kb = [f"{HEADER},head_id,tail_id", "Ada,in,Ur,Q1,-", "Bo,in,Ely,Q2,-", "Cy,saw,Al,Q3,Q1"]
    built = build("Ada saw Ur. Bo saw Ely. Ada never saw Ely.", kb)
    assert {row[:3] for row in facts_of(built)} == {("Q1", "in", "Ur"), ("Q2", "in", "Ely")}


def test_tables_with_ids_serve_facts_that_have_only_names(build):
    aliases = ["id,name,alias", "Q1,Alda P,Al", "Q2,Nobody,No"]
    descriptions = ["id,name,description", "Q1,Alda P,Of Town 0."]
    built = build(SENTENCES.replace("Alda P", "Al"), aliases=aliases, descriptions=descriptions)
    assert len(facts_of(built)) == len(BIRTHS)
    assert built.summary["alignment"]["alias_rows_passed_over"] == 1
    assert sum(built.summary[split]["linked_positive_pairs"] for split in ("train", "test")) == 1
