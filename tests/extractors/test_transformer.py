"""The transformer encoder: its tokens, its batches, its models and its bundles."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from modeling import library
from modeling.config import METHODS, RunConfig
from modeling.encoders.backbone import Backbone
from modeling.encoders.transformer import Transformer, by_length
from modeling.errors import InputError
from modeling.metrics import split_auc
from modeling.new_sentences import gather_bags
from modeling.training.events import TrainingError
from modeling.training.model import Model
from modeling.training.sentences import TokenStore
from modeling.training.subwords import in_subwords, marked
from tests.devices.tiny import tiny_model
from tests.extractors.corpora import notes, run, small_config

CPU = torch.device("cpu")
# Its weights are random, so it needs the larger steps of a model that starts from scratch.
FROM_SCRATCH = {"fine_tuning_rate": 0.005, "learning_rate": 0.01, "min_epoch_batches": 30}


@pytest.fixture(scope="module")
def backbone():
    return Backbone.fetch(tiny_model())


def pieces(backbone, text, head, tail):
    split = in_subwords(gather_bags([(text, head, tail)]).corpus.test, backbone)
    words = [backbone.tokenizer.id_to_token(each) for each in split.tokens]
    a, b, c, d = split.token_spans[0]
    return " ".join(words), " ".join(words[a:b]), " ".join(words[c:d])


@pytest.mark.parametrize("method", [m for m in METHODS if "transformer" in METHODS[m].encoders])
def test_each_method_learns_a_planted_signal(planted, tmp_path, method):
    config = small_config(method, encoder="transformer", **FROM_SCRATCH)

    predictions, _ = run(planted, config, tmp_path)

    auc = split_auc(planted.test, planted.relations, predictions.scores)
    assert auc > 0.9


def test_the_encoder_brings_its_own_defaults():
    usual, tuned = (RunConfig.build("pu", each, 0, {}).values() for each in ("pcnn", "transformer"))
    chosen = RunConfig.build("pu", "transformer", 0, {"epochs": "7"})

    assert tuned["epochs"] < usual["epochs"]
    assert tuned["alpha"] == usual["alpha"]
    assert chosen.method_settings.epochs == 7


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (("w1 a_b born c .", "a_b", "c"), ("w1 @ a b @ born # c # .", "@ a b @", "# c #")),
        (("c -LRB- a -rrb-", "a", "c"), ("# c # ( @ a @ )", "@ a @", "# c #")),
        (("@ a # 😀 c", "a", "c"), ("@ @ a @ # [UNK] # c #", "@ a @", "# c #")),
        (("a [SEP] c", "a", "c"), ("@ a @ [ s ##e ##p ] # c #", "@ a @", "# c #")),
        (("a b w1", "a b", "a"), ("@ # a # b @ w1", "@ # a # b @", "# a #")),
    ],
    ids=["underscore", "tail first", "marks in the text", "special token", "nested"],
)
def test_mentions_are_marked(backbone, sentence, expected):
    assert pieces(backbone, *sentence) == expected


def test_hiding_names_keeps_the_marks_and_the_other_words(backbone):
    bag = [("a b w1 c", "a b", "c"), ("c w2 a", "a", "c"), ("a b w1", "a b", "a")]
    encoder = Transformer(small_config("passage").encoder_settings, backbone)
    split = in_subwords(gather_bags(bag).corpus.test, backbone)
    sentences = TokenStore(split, 48, CPU).pack(np.arange(3))

    hidden = encoder.nameless(sentences).split([1, 1, 1])

    found = {" ".join(map(backbone.tokenizer.id_to_token, each.words.tolist())) for each in hidden}
    assert {each.replace("[MASK]", "_") for each in found} == {
        "@ _ _ @ w1 # _ #",
        "# _ # w2 @ _ @",
        "@ # _ # _ @ w1",
    }


@given(st.text("ab 東\n", min_size=1, max_size=12), st.data())
def test_marks_enclose_their_mention_and_lose_no_text(text, data):
    span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = data.draw(span) + data.draw(span)

    written, places = marked(text, spans)

    def letters(part):
        return [each for each in part if each in "ab東"]

    assert [written[place] for place in places] == list("@@##")
    assert letters(written) == letters(text)
    for start in 0, 2:
        inside = written[places[start] : places[start + 1]]
        assert letters(inside) == letters(text[spans[start] : spans[start + 1]])


@given(st.lists(st.integers(1, 300), min_size=1), st.integers(0, 50), st.integers(1, 600))
def test_groups_hold_each_row_once_within_both_limits(lengths, padding, budget):
    lengths = np.array(lengths)

    groups = list(by_length(lengths, padding, budget))

    assert sorted(np.concatenate(groups)) == list(range(len(lengths)))
    for group in groups:
        padded = len(group) * lengths[group].max()
        assert padded - lengths[group].sum() <= padding
        assert padded <= budget or len(group) == 1


@pytest.mark.parametrize("kind", ["bert", "roberta", "mpnet", "distilbert"])
def test_states_are_those_of_the_model_on_each_passage_alone(planted, kind):
    backbone = Backbone.fetch(tiny_model(kind))
    encoder = Transformer(small_config("passage").encoder_settings, backbone).eval()
    sentences = TokenStore(in_subwords(planted.test, backbone), 64, CPU).pack(np.arange(9))
    counts = [1, 3, 1, 2, 1, 1]

    found = encoder.states(sentences, np.array(counts))

    expected = []
    opener, separator, _ = backbone.special
    for passage in sentences.split(counts):
        ids = [opener]
        for words in passage.words.split(passage.tokens.host_sizes.tolist()):
            ids += [*words.tolist(), separator]
        ids = torch.tensor(ids)
        expected.append(backbone.network(ids[None])[0][0][(ids != opener) & (ids != separator)])
    torch.testing.assert_close(found, torch.cat(expected), atol=1e-5, rtol=0)


def test_a_bundle_needs_neither_the_models_folder_nor_tells_of_it(planted, tmp_path):
    folder = shutil.copytree(tiny_model(), tmp_path / "private" / "tiny")
    run(planted, small_config("passage", model=folder), tmp_path)
    sentence = "w1 Ada born w2 Leeds", "Ada", "Leeds"
    before = library.load(tmp_path)
    before.save(tmp_path / "bundle.zip")
    shutil.rmtree(folder)

    after = library.load(tmp_path / "bundle.zip")

    assert list(after.predict([sentence])) == list(before.predict([sentence]))
    assert "private" not in (tmp_path / "model.json").read_text()


def test_a_bundle_cannot_name_code_to_run(backbone):
    record = json.loads(json.dumps(backbone.record()))
    record["network"] |= {
        "auto_map": {"AutoModel": "nowhere.Model"},
        "_attn_implementation": "no/kernel",
        "attn_implementation": "no/kernel",
    }

    config = Backbone.from_record(record).network.config

    assert config._attn_implementation == "sdpa"
    assert not hasattr(config, "auto_map")


def test_a_damaged_description_is_refused(planted, tmp_path):
    run(planted, small_config("passage", epochs=1), tmp_path)
    header = json.loads((tmp_path / "model.json").read_text())
    header["transformer"]["tokenizer"] = {}
    (tmp_path / "model.json").write_text(json.dumps(header))

    with pytest.raises(InputError, match=r"damaged.*transformer"):
        Model.open(tmp_path)


@pytest.mark.parametrize(
    ("removed", "cause"),
    [("model.*", "cannot be loaded"), ("config.json", "cannot be loaded"), ("token*", "tokenizer")],
)
def test_an_incomplete_folder_is_explained(planted, tmp_path, removed, cause):
    folder = shutil.copytree(tiny_model(), tmp_path / "m", ignore=shutil.ignore_patterns(removed))

    with pytest.raises(TrainingError, match=cause):
        run(planted, small_config("passage", model=folder), tmp_path)


@pytest.mark.parametrize("model", ["./absent", "/absent/model", "~/absent"])
def test_a_folder_that_is_not_there_is_not_sought_on_the_hub(model):
    with pytest.raises(InputError, match="no folder"):
        Backbone.fetch(model)


def test_a_run_says_how_many_sentences_were_cut(planted, tmp_path):
    texts = planted.train.texts
    lengths = np.array(
        [len(text.split()) + 4 + 2 * len(text.partition("head")[2].split()[0]) for text in texts]
    )

    _, events = run(planted, small_config("passage", epochs=1, max_tokens=14), tmp_path)

    assert 0 < (lengths > 14).mean() < 1
    assert f"{(lengths > 14).mean():.0%} of the training sentences" in notes(events)


def test_a_model_that_is_no_encoder_or_too_short_is_explained(planted, tmp_path):
    with pytest.raises(TrainingError, match="not a text encoder"):
        run(
            planted,
            small_config("passage", model=tiny_model("t5", d_ff=8, num_decoder_layers=1)),
            tmp_path,
        )
    short = tiny_model(max_position_embeddings=32)
    with pytest.raises(InputError, match="max_tokens of 28 or less"):
        run(planted, small_config("passage", model=short), tmp_path)
    predictions, _ = run(planted, small_config("passage", model=short, max_tokens=28), tmp_path)
    assert np.isfinite(predictions.scores).all()


def test_a_relative_folder_is_fixed_for_the_worker(monkeypatch):
    folder = Path(tiny_model())
    monkeypatch.chdir(folder.parent)

    assert small_config("passage", model=f"./{folder.name}").values()["model"] == str(
        folder.resolve()
    )
    assert small_config("passage", model=" Org/Name ").values()["model"] == "Org/Name"


@pytest.mark.parametrize("model", ["", "a\nb", "a\0", "x" * 501, None, 3])
def test_a_model_must_be_one_line_of_text(model):
    with pytest.raises(InputError, match="model must be one line"):
        small_config("passage", model=model)
