from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn import functional as F

from modeling.arrays import bounded_slices, offsets_of
from modeling.config.settings import ConvolutionSettings, LSTMSettings
from modeling.encoders.convolution import CNN, PCNN
from modeling.encoders.embedding import MAX_DISTANCE
from modeling.encoders.lstm import LSTM
from modeling.encoders.placement import CPU
from modeling.training.sentences import TokenStore

WORDS = 30
quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)


@st.composite
def sentences(draw, longest):
    """(length, head, tail). The entities may touch, nest or coincide."""
    length = draw(st.integers(1, longest))
    bounds = st.lists(st.integers(0, length), min_size=2, max_size=2, unique=True).map(sorted)
    return length, draw(bounds), draw(bounds)


def pack(shapes, words, max_tokens):
    split = SimpleNamespace(
        tokens=np.asarray(words),
        token_offsets=offsets_of(np.array([length for length, _, _ in shapes])),
        token_spans=np.array([head + tail for _, head, tail in shapes]),
    )
    return TokenStore(split, max_tokens, CPU).pack(np.arange(len(shapes)))


def spans_of(sentence):
    inside = [(distances == 0).nonzero().flatten().tolist() for distances in sentence.distances]
    return [[places[0], places[-1] + 1] for places in inside]


def padded_reference(encoder, shapes, words):
    """The textbook form: pad, `conv1d`, mask each piece, take the maximum."""
    word_table, positions = encoder.embedding.words, encoder.embedding.positions.chunk(2)

    def position(table, place, span):
        distance = min(place - span[0], 0) + max(place - (span[1] - 1), 0)
        return table[max(-MAX_DISTANCE, min(distance, MAX_DISTANCE)) + MAX_DISTANCE]

    ids = iter(words)
    embedded = [
        torch.stack(
            [
                torch.cat(
                    [
                        word_table[min(next(ids), len(word_table) - 1)],
                        position(positions[0], place, head),
                        position(positions[1], place, tail),
                    ]
                )
                for place in range(length)
            ]
        )
        for length, head, tail in shapes
    ]
    padded = torch.nn.utils.rnn.pad_sequence(embedded, batch_first=True).transpose(1, 2)
    kernel = encoder.filters.weight.unflatten(1, (encoder.width, -1)).transpose(1, 2)
    features = F.conv1d(padded, kernel, encoder.filters.bias, padding=encoder.width // 2)

    vectors = []
    for sentence, (length, head, tail) in zip(features, shapes, strict=True):
        cuts = sorted([head[1], tail[1]]) if isinstance(encoder, PCNN) else []
        pieces = sentence[:, :length].tensor_split(cuts, dim=1)
        pooled = [piece.amax(1) if piece.numel() else piece.sum(1) for piece in pieces]
        vectors.append(torch.cat(pooled).tanh())
    return torch.stack(vectors)


@pytest.mark.parametrize("kind", [CNN, PCNN])
@quick
@given(st.lists(sentences(longest=45), min_size=1, max_size=4), st.integers(1, 5))
def test_packed_encoder_equals_a_padded_one(kind, shapes, width):
    torch.manual_seed(0)
    sizes = ConvolutionSettings(filters=7, filter_width=width, position_size=2)
    encoder = kind(sizes, torch.randn(WORDS, 4)).double().eval()
    words = torch.randint(WORDS + 3, [sum(length for length, _, _ in shapes)]).tolist()

    packed = encoder(pack(shapes, words, max_tokens=100))
    padded = padded_reference(encoder, shapes, words)

    torch.testing.assert_close(packed, padded)
    direction = torch.randn_like(packed)
    found, expected = (
        [grad.to_dense() for grad in torch.autograd.grad(out, [*encoder.parameters()], direction)]
        for out in (packed, padded)
    )
    torch.testing.assert_close(found, expected)


@quick
@given(st.lists(st.lists(sentences(longest=45), min_size=1, max_size=4), min_size=1, max_size=3))
def test_runs_encoded_together_equal_those_encoded_apart(shapes):
    torch.manual_seed(0)
    encoder = PCNN(ConvolutionSettings(filters=7), torch.randn(WORDS, 4)).double().eval()
    runs = [pack(run, torch.randint(WORDS, [45 * len(run)]), max_tokens=100) for run in shapes]

    torch.testing.assert_close(encoder.together(*runs), [encoder(run) for run in runs])


@settings(quick, max_examples=300)
@given(sentences(longest=60), st.integers(8, 30))
def test_a_cut_sentence_keeps_both_entities(shape, max_tokens):
    length, head, tail = shape

    cut = pack([shape], range(length), max_tokens)  # each word is its own position

    kept = cut.words.tolist()
    assert kept == sorted(set(kept))
    assert len(kept) == min(length, max_tokens)
    fits = max(head[1], tail[1]) - min(head[0], tail[0]) <= max_tokens
    for span, (start, end) in zip((head, tail), spans_of(cut), strict=True):
        assert start < end <= len(kept)
        assert kept[start] == span[0]
        if fits or span[1] - span[0] <= max_tokens // 2:
            assert kept[start:end] == list(range(*span))


def test_distant_entities_each_keep_their_context():
    cut = pack([(1000, [900, 901], [100, 101])], range(1000), max_tokens=10)

    assert cut.words.tolist() == [*range(98, 103), *range(898, 903)]
    assert spans_of(cut) == [[7, 8], [2, 3]]


def test_slices_respect_both_bounds_and_let_a_dear_item_go_alone():
    slices = bounded_slices(np.array([1, 1, 1, 1, 4, 99, 2]), budget=5, most=3)

    assert [(part.start, part.stop) for part in slices] == [(0, 3), (3, 5), (5, 6), (6, 7)]


@pytest.mark.parametrize("longest", [120, 2000])
def test_training_in_single_precision_finds_the_same_maxima_and_gradients(longest):
    encoder = PCNN(ConvolutionSettings(), torch.randn(5000, 50)).eval()
    shapes = [(longest, [3, 5], [longest - 9, longest - 8]), (40, [38, 40], [7, 8])]
    words = torch.randint(5000, [longest + 40]).tolist()

    packed = encoder(pack(shapes, words, longest))
    padded = padded_reference(encoder, shapes, words)

    with torch.no_grad():
        torch.testing.assert_close(encoder(pack(shapes, words, longest)), padded)
    torch.testing.assert_close(packed, padded, atol=longest * 2**-23, rtol=1e-5)
    for parameter in encoder.parameters():
        found, expected = (
            torch.autograd.grad(out.sum(), parameter, retain_graph=True)[0].to_dense()
            for out in (packed, padded)
        )
        assert (found - expected).norm() < 0.05 * expected.norm()


@quick
@given(shapes=st.lists(sentences(longest=20), min_size=1, max_size=6))
def test_the_lstm_gives_each_sentence_the_mean_of_its_own_states(shapes):
    encoder = LSTM(LSTMSettings(hidden_size=4), torch.randn(WORDS, 3)).eval()
    packed = pack(shapes, np.arange(sum(shape[0] for shape in shapes)) % WORDS, max_tokens=20)

    alone = packed.split([1] * len(shapes))
    expected = [encoder.recurrence(encoder.embedding(each))[0].mean(dim=0) for each in alone]
    torch.testing.assert_close(encoder(packed), torch.stack(expected))
