import gzip
import json
import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.corpus.alignment.names import Name, NameFinder
from modeling.corpus.alignment.paragraphs import are_wrapped
from modeling.corpus.alignment.sentences import MAX_LENGTH, split_sentences
from tests.alignment.sources import (
    BASE_FACTS,
    BASE_TEXT,
    BIRTHS,
    HEADER,
    SENTENCES,
    STORIES,
    facts_of,
    marked,
    rows_of,
    table,
)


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
    "tabs": "day of the story\ttext\n" + "\n".join(f'1\t"Oh." {each}' for each in PARAGRAPHS),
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
