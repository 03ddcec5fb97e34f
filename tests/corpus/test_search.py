from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.arrays import Strings
from modeling.corpus import phrases
from modeling.corpus.phrases import Phrase
from modeling.corpus.search import search
from tests.samples import read_rows, row

LETTERS = "abAB.(kKKжЖσςΣ北京😀"


@given(
    st.lists(st.text(LETTERS, max_size=8), max_size=12),
    st.text(LETTERS, min_size=1, max_size=3),
    st.sampled_from([1, 16, 1000]),
)
def test_a_phrase_is_found_just_where_python_finds_it(texts, typed, bytes_at_once):
    expected, phrase = [typed.casefold() in text.casefold() for text in texts], Phrase(typed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(phrases, "_BYTES_AT_ONCE", bytes_at_once)
        assert phrase.within(Strings.of(texts)).tolist() == expected
    assert [bool(phrase.span_in(text)) for text in texts] == expected


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("STRASSE", "Straße"),
        ("straße", "Strasse"),
        ("istanbul", "İSTANBUL"),
        ("DIYARBAKIR", "Diyarbakır"),
        ("ÉCOLE", normalize("NFD", "école")),
        (normalize("NFD", "école"), "École"),
        (" new  york ", "New_York"),
        ("new_york", "New\N{NO-BREAK SPACE}York"),
        ("new\0york", "New  York"),
    ],
)
def test_a_phrase_is_found_however_it_is_typed(typed, written):
    texts = [written[:-1], written[-1:], f"😀 {written}."]
    assert Phrase(typed).within(Strings.of(texts)).tolist() == [False, False, True]
    assert Phrase(typed).span_in(texts[2]) == (2, 2 + len(written))


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return read_rows(
        tmp_path_factory.mktemp("search"),
        train=[
            row("Ada", "New_York", "lives_in", "Ada moved to New York."),
            row("Ada", "New_York", "NA", "Ada left New York."),
            row("Bo", "York"),
        ],
        test=[row("李白", "长安", "lives_in", "李白住在长安。"), row("Cy", "Leeds", "born_in")],
        unlabeled=[row("Di", "Hull")],
    ).corpus


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, "Ada Bo Cy 李白 Di"),
        ({"entity": " ", "text": "_"}, "Ada Bo Cy 李白 Di"),
        ({"entity": "NEW york"}, "Ada"),
        ({"entity": "york"}, "Bo Ada"),
        ({"entity": "ID:leeds"}, "Cy"),
        ({"entity": "长安"}, "李白"),
        ({"text": "住在"}, "李白"),
        ({"text": "MET"}, "Bo Cy Di"),
        ({"relation": "lives_in"}, "Ada 李白"),
        ({"relation": "NA"}, "Bo"),
        ({"relation": "lives_in", "split": "test"}, "李白"),
        ({"entity": "york", "text": "met"}, "Bo"),
        ({"split": "dev", "text": "met"}, ""),
    ],
)
def test_a_search_finds_the_pairs_that_meet_everything_given(stored, query, expected):
    pairs = [getattr(stored, hit.split).pairs[hit.pair] for hit in search(stored, **query)[:]]
    assert [stored.entity_names[head] for head, _ in pairs] == expected.split()


def test_a_hit_names_the_sentences_that_have_the_text(stored):
    [hit] = search(stored, text="left")[:]
    assert [stored.train.texts[each] for each in hit.sentences] == ["Ada left New York."]
