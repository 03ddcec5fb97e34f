import gzip
import json
import random
import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from modeling.corpus.alignment import Options, align_corpus
from modeling.corpus.alignment.names import Name, NameFinder
from modeling.corpus.alignment.paragraphs import are_wrapped
from modeling.corpus.alignment.partition import partition
from modeling.corpus.alignment.sentences import MAX_LENGTH, split_sentences
from modeling.errors import InputError

HEADER = "head,relation,tail"
# Enough for a corpus, so that a test can add just the sentence that it is about.
BASE_TEXT = "Xan left Yor.\n\nXen left Yur.\n\n"
BASE_FACTS = [HEADER, "Xan,left,Yor", "Xen,left,Yur"]

PEOPLE = [f"{given} {family}" for given in ("Alda", "Boren", "Cirel") for family in "PQRS"]
BIRTHS = [(who, "born_in", f"Town {n}") for n, who in enumerate(PEOPLE)]
STORIES = [f"As we know, {who} was born in {town} a long time ago." for who, _, town in BIRTHS]
SENTENCES = "\n".join(STORIES)


def table(rows, delimiter=","):
    return [delimiter.join(row) for row in rows]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")

    def write(name, content):
        if not isinstance(content, bytes):
            content = (content if isinstance(content, str) else "\n".join(content)).encode()
        (folder / name).write_bytes(content)
        return folder / name

    def build(text=SENTENCES, kb=None, aliases=None, descriptions=None, **options):
        return align_corpus(
            text=[write("text.txt", text)],
            kb=write("facts.csv", [HEADER, *table(BIRTHS)] if kb is None else kb),
            aliases=aliases and write("aliases.csv", aliases),
            descriptions=descriptions and write("descriptions.csv", descriptions),
            options=Options(**options),
        )

    return build


def rows_of(built, splits=("train", "dev", "test")):
    """(head id, relation, tail id, the sentence with [head] and {tail} marked)."""
    corpus, rows = built.corpus, set()
    for split in (getattr(corpus, name) for name in splits):
        for number, relation in split.labels:
            head, tail = (corpus.entity_ids[each] for each in split.pairs[split.pairs_of(number)])
            sentence = split.sentence(number)
            text = sentence["text"]
            marks = [(*sentence["head"], "[]"), (*sentence["tail"], "{}")]
            for start, end, (left, right) in sorted(marks, reverse=True):
                text = text[:start] + left + text[start:end] + right + text[end:]
            if head[:1] + tail[:1] not in ("XY", "YX"):
                rows.add((head, corpus.relations[relation], tail, text))
    return rows


def facts_of(built):
    return {row for row in rows_of(built) if row[1] != "NA"}


def marked(build, text, *facts, **more):
    return {row[3] for row in facts_of(build(BASE_TEXT + text, [*BASE_FACTS, *facts], **more))}


def test_a_fact_labels_one_order_and_every_other_pair_is_na(build):
    facts = ["Ada,born_in,Leeds", "Ada,died_in,Leeds", "Bob,wed,Cy", "Cy,wed,Bob", "Cy,NA,Hull"]
    built = build(BASE_TEXT + "Ada loved Leeds. Bob met Cy. Ada saw Hull.", BASE_FACTS + facts)
    assert rows_of(built) == {
        ("Ada", "born_in", "Leeds", "[Ada] loved {Leeds}."),
        ("Ada", "died_in", "Leeds", "[Ada] loved {Leeds}."),
        ("Leeds", "NA", "Ada", "{Ada} loved [Leeds]."),
        ("Bob", "wed", "Cy", "[Bob] met {Cy}."),
        ("Cy", "wed", "Bob", "{Bob} met [Cy]."),
        ("Ada", "NA", "Hull", "[Ada] saw {Hull}."),
        ("Hull", "NA", "Ada", "{Ada} saw [Hull]."),
    }
    assert built.summary["alignment"]["facts_found"] == 6


def test_nested_names_get_distinct_spans(build):
    text = "New York City is in New York. New York City is large."
    assert marked(build, text, "New_York_City,in,New_York") == {"[New York City] is in {New York}."}


def test_unspaced_chinese_is_cut_and_marked_at_the_right_characters(build):
    text = "林小禾毕业于青川大学。青川大学位于青川\uff01林小禾在IBM工作。"
    facts = "林小禾,毕业于,青川大学", "青川大学,位于,青川", "林小禾,就职于,IBM"
    assert marked(build, text, *facts) == {
        "[林小禾]毕业于{青川大学}。",
        "[青川大学]位于{青川}\uff01",
        "[林小禾]在{IBM}工作。",
    }


@pytest.mark.parametrize(
    ("names", "text", "found"),
    [
        ("Paris", "The Parish of Paris-Nord, and Paris's", ["Paris", "Paris"]),
        ("New York|New York City", "New York Cityscape", ["New York"]),
        ("Old York|York Town Hall", "Old York Town Hall", ["York Town Hall"]),
        ("U.S.|.NET", "U.S.A. uses ASP.NET, the U.S. .NET", ["U.S.", ".NET"]),
        ("US", "Us, us and the US", ["US"]),
        ("Bath", "a bath in BATH or Bath", ["BATH", "Bath"]),
        ("Bank Of Ind", "the Bank of Ind, a bank of ind", ["Bank of Ind"]),
        ("ada lind", "Ada Lind, Ada_Lind", ["Ada Lind", "Ada_Lind"]),
        ("O'Hara", "O’Hara", ["O’Hara"]),
        ("Izmir|οδός", "İ İzmir ΟΔΌΣ", ["İzmir", "ΟΔΌΣ"]),
        ("राम", "रामायण सीताराम राम", ["राम"]),
        ("IBM", "在\uff29\uff22\uff2d工作", ["\uff29\uff22\uff2d"]),
        ("Ada", "❤️Ada😀", ["Ada"]),
    ],
)
def test_names_are_whole_words_and_keep_their_capitals(names, text, found):
    finder = NameFinder(Name(name, name) for name in names.split("|"))
    assert [text[start:end] for start, end, _ in finder.find(text, ignore_case=False)] == found


def test_letter_case_is_ignored_where_a_file_has_none(build):
    lower = build(SENTENCES.lower())
    upper = build(kb=[HEADER, *(row.upper() for row in table(BIRTHS))])
    assert len(facts_of(lower)) == len(facts_of(upper)) == len(BIRTHS)
    assert marked(build, "Ada told us.", "Ada,in,US") == set()
    assert marked(build, "Ada told us.", "Ada,in,US", ignore_case=True) == {"[Ada] told {us}."}


@pytest.mark.parametrize(("of_text", "of_table"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_accents_match_however_they_are_composed(build, of_text, of_table):
    text = unicodedata.normalize(of_text, "Zoé left Besançon.")
    fact = unicodedata.normalize(of_table, "Zoé,left,Besançon")
    assert marked(build, text, fact) == {"[Zoé] left {Besançon}."}


@pytest.mark.parametrize(
    "sentence",
    [
        "[Ada] met Dr. J. Smith of the U.S. Navy in {Leeds}.",
        "[Ada] moved to {St. Louis} in May.",
        "[Ada] joined {Zap! Bang. Co} in June.",
        "{Wham!} hired [Ada].",
    ],
)
def test_no_sentence_is_cut_at_an_abbreviation_or_in_a_name(build, sentence):
    tail = sentence[sentence.index("{") + 1 : sentence.index("}")]
    text = f"It rained. {sentence.translate(dict.fromkeys(b'[]{}'))}"
    assert marked(build, text, f"Ada,r,{tail}") == {sentence}


@pytest.mark.parametrize(
    "sentences",
    [
        [
            'He said "stop.',
            "Ada's dog left.",
            '"Why?" she asked.',
            '"It is late.',
            'Go home."',
            "No.",
        ],
        ["(a) Ada left.", "Bob came."],
        ["he said '' stop . ''", "ada left .", "the boys ' dog left ."],
        ["他说“我来了。", "你呢\uff1f”", "“好。”", "她走了。"],
    ],
)
def test_quotation_and_list_marks_do_not_hold_sentences_together(sentences):
    text = (" " if sentences[0].isascii() else "").join(sentences)
    assert [each.text for each in split_sentences(text, lambda text: [], "en")] == sentences


def test_lines_can_be_taken_as_sentences(build):
    text, fact = "Ada left. Leeds wept.", "Ada,r,Leeds"
    assert marked(build, text, fact) == set()
    assert marked(build, text, fact, lines="sentences") == {"[Ada] left. {Leeds} wept."}


def test_of_repeated_mentions_the_nearest_are_taken(build):
    text = "Leeds, which everyone says Ada loved, kept Ada in Leeds and near Leeds."
    assert marked(build, text, "Ada,r,Leeds") == {
        "Leeds, which everyone says Ada loved, kept [Ada] in {Leeds} and near Leeds."
    }


PARAGRAPHS = [" ".join(STORIES[n : n + 4]) for n in (0, 4, 8)]
TEXTS = {
    "paragraphs": "\n".join(PARAGRAPHS),
    "headings": "\n".join(f"Town 3\n{each}" for each in PARAGRAPHS),
    "wrapped": "\n\n".join(textwrap.fill(each, 37) for each in PARAGRAPHS),
    "wrapped without blank lines": textwrap.fill(" ".join(STORIES), 72),
    "one long line": " ".join(STORIES * 40),
    "documents": "\n".join(json.dumps({"id": 1, "text": each}) for each in PARAGRAPHS),
    "an array": json.dumps([{"text": each} for each in PARAGRAPHS], indent=1),
    "a table": "id,Text\n" + "\n".join(f'1,"{each}"' for each in PARAGRAPHS),
    "soft hyphens": SENTENCES.replace("Town", "To\xadwn"),
    "windows": SENTENCES.replace("\n", " \r\n").replace(" ", "\u00a0").encode("utf-16"),
    "packed": gzip.compress(SENTENCES.encode()),
}


@pytest.mark.parametrize("layout", TEXTS)
def test_text_reads_alike_however_it_is_laid_out(build, layout):
    assert rows_of(build(TEXTS[layout])) == rows_of(build())


def test_lines_without_full_stops_are_not_joined(build):
    assert len(rows_of(build(SENTENCES.replace(".", "")))) == 2 * len(BIRTHS)


@pytest.mark.parametrize(
    "lines",
    [
        ["Mayor visits Leeds", "Will the bridge fall?", "Rain floods the hall", "Ada opens a mill"],
        ["甲" * length + "。" * (length % 4 == 0) for length in range(17, 66, 3)],
    ],
)
def test_headlines_and_ragged_lines_are_not_wrapped_text(lines):
    assert not are_wrapped(lines)


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["(a)", "(b)", "1)", "2)", "•", "Go.", "on", '"', "pay " * 990])))
def test_cutting_ends_and_loses_no_word(pieces):
    text = " ".join(" ".join(pieces).split())
    cut = [each.text for each in split_sentences(text, lambda window: [], "en")]
    if all(len(each) <= MAX_LENGTH for each in cut):
        assert "".join(cut).replace(" ", "") == text.replace(" ", "")


def test_the_first_item_of_a_list_is_a_sentence(build):
    found = marked(build, "(a) Ada saw Ur. (b) Bo saw Ely.", "Ada,saw,Ur", "Bo,saw,Ely")
    assert found == {"(a) [Ada] saw {Ur}.", "(b) [Bo] saw {Ely}."}


def test_a_region_does_not_hide_the_language(build):
    text = "Ada war z. B. am 3. Mai bzw. ca. 1900 in Ulm."
    assert len(marked(build, text, "Ada,in,Ulm", language="de-DE")) == 1


@pytest.mark.parametrize(("label", "options"), [("unknown", {}), ("nil", {"na": "nil"})])
def test_a_tables_own_na_label_and_placeholders_make_no_facts(build, label, options):
    kb = [*BASE_FACTS, f"Ada,{label},Ur", "Ada,died_in,-"]
    built = build(f"{BASE_TEXT}Ada - a poet - saw Ur.", kb, **options)
    assert {row[:3] for row in rows_of(built)} == {("Ada", "NA", "Ur"), ("Ur", "NA", "Ada")}
    assert (built.summary["na_labels"], built.summary["skipped"]) == (["NA", label], 1)


def test_tables_with_ids_serve_facts_that_have_only_names(build):
    aliases = ["id,name,alias", "Q1,Alda P,Al", "Q2,Nobody,No"]
    descriptions = ["id,name,description", "Q1,Alda P,Of Town 0."]
    built = build(SENTENCES.replace("Alda P", "Al"), aliases=aliases, descriptions=descriptions)
    assert len(facts_of(built)) == len(BIRTHS)
    assert built.summary["alignment"]["alias_rows_passed_over"] == 1
    assert sum(built.summary[split]["linked_positive_pairs"] for split in ("train", "test")) == 1


def test_sentences_that_test_and_train_share_are_counted(build):
    built = build("Ada saw Ur and Ely.", [HEADER, "Ada,saw,Ur", "Ada,saw,Ely"])
    assert built.summary["alignment"]["test_rows_with_a_training_sentence"] == 2


def test_wrapped_chinese_is_joined_without_spaces(build):
    text = "林小禾毕业于青\n川大学。后来她\n去了远方的一座\n小城。"
    found = marked(build, text, "林小禾,毕业于,青川大学")
    assert found == {"[林小禾]毕业于{青川大学}。"}


def test_lists_and_endless_sentences_are_skipped_and_counted(build):
    crowd = " and ".join(name for who, _, town in BIRTHS for name in (who, town))
    endless = f"{'and so on ' * 1000} Alda P of Town 5."
    built = build("\n".join([f"{crowd}.", f"{endless} {STORIES[0]}", *STORIES[1:]]))
    assert rows_of(built) == rows_of(build())
    assert [(row["line"], row["reason"]) for row in built.summary["skipped_rows"]] == [
        (1, "a sentence that names over 20 entities"),
        (2, "a sentence of over 4,000 characters"),
    ]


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


def test_the_split_follows_the_seed_and_not_the_order_of_rows(build):
    shuffled = random.Random(0).sample
    again = build(shuffled(STORIES, 12), [HEADER, *shuffled(table(BIRTHS), 12)])
    tested = rows_of(build(), ["test"])
    assert rows_of(again, ["test"]) == tested != rows_of(build(seed=1), ["test"])
    assert {(row[0], row[2]) for row in tested} == {(row[2], row[0]) for row in tested}
    assert [again.summary[split]["facts"] for split in ("train", "dev", "test")] == [10, 0, 2]


def test_shares_hold_within_each_relation_and_only_train_loses_na_pairs():
    kinds = {("common",): 100, ("rare", "common"): 10, (): 200}
    relations = {(f"{n}", f"{its}"): its for its, size in kinds.items() for n in range(size)}
    splits = partition(relations, Options(train_na_share=0.5))
    for its, sizes in zip(kinds, [(70, 10, 20), (7, 1, 2), (70, 20, 40)], strict=True):
        drawn = [split for pair, split in splits.items() if relations[pair] == its]
        assert tuple(map(drawn.count, ("train", "dev", "test"))) == sizes


@given(st.lists(st.sets(st.sampled_from("abcdefgh"), min_size=1), min_size=2), st.integers(0, 9))
def test_any_two_facts_give_a_train_and_a_test_split(labels, seed):
    relations = {(f"{n}", "tail"): its for n, its in enumerate(labels)}
    splits = partition(relations, Options(seed=seed))
    assert splits.keys() == relations.keys()
    assert {"train", "test"} <= set(splits.values())


WORDS = st.text("abİßé\u0301😀👩\u200d\ufe0f北京𠀀ก.!。'", min_size=1, max_size=6)
NOISE = st.text(st.characters(codec="utf-8", exclude_characters="{\n\r"), max_size=30)


@settings(max_examples=60)
@given(WORDS, WORDS, NOISE, NOISE)
def test_spans_spell_the_names_in_any_text(build, one, other, before, after):
    head, tail = f"Head{one}", f"Tail{other}"
    text = f"{BASE_TEXT}{before} {head} and {tail} too {after}"
    corpus = build(text, [*BASE_FACTS, f"{head},r,{tail}"]).corpus
    spelled = set()
    for split in corpus.train, corpus.test:
        for sentence in map(split.sentence, range(split.sentence_count)):
            spelled.add(tuple(sentence["text"][slice(*sentence[end])] for end in ("head", "tail")))
    assert tuple(unicodedata.normalize("NFC", name) for name in (head, tail)) in spelled
