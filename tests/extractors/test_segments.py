import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from modeling.encoders.segments import Segments
from modeling.encoders.sorting import sort_rows
from modeling.methods.base import log_odds

bags_of_numbers = st.lists(st.lists(st.integers(-2, 2), min_size=1, max_size=6), min_size=1)


@given(bags_of_numbers)
def test_the_first_of_tied_maxima_is_the_one(bags):
    values = torch.tensor([[float(number)] * 20 for bag in bags for number in bag])

    found = Segments.of(list(map(len, bags))).is_first_max(values)

    expected = [at == np.argmax(bag) for bag in bags for at in range(len(bag))]
    assert found.T.tolist() == [expected] * 20


@given(st.integers(1, 6000), st.integers(1, 2000))
def test_rows_sort_as_in_torch_up_to_the_largest_settings(columns, longest):
    values = torch.randint(longest + 1, [2, columns], dtype=torch.int32)

    ordered, origins = sort_rows(values)

    expected = values.sort(stable=True)
    assert torch.equal(ordered, expected.values)
    assert torch.equal(origins.long(), expected.indices)


@given(st.integers(2, 60), st.sampled_from([0.1, 5, 60]))
def test_log_odds_equal_their_definition(relations, spread):
    logits = spread * torch.randn(relations, relations)

    found = log_odds(logits, torch.arange(relations))

    others = logits.double().fill_diagonal_(-torch.inf).logsumexp(1)
    torch.testing.assert_close(found, (logits.diagonal() - others).float(), atol=1e-4, rtol=1e-5)
