import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.numbers import parse_serial_number

numbers = st.integers(10**7, 10**13)


@given(numbers, st.sampled_from([",.", ".,", " ,", "\u202f,", "'.", "’."]), st.integers(0, 3))
def test_every_lossless_spelling_gives_the_number(number, marks, decimals):
    local = str.maketrans(",.", marks)
    for spelling in f"{number:.{decimals}f}", f"{number:,.{decimals}f}", f"{number:.14E}":
        assert parse_serial_number(spelling.translate(local), "item") == number


@pytest.mark.parametrize("cell", ["1,63,69,613", "'16369613", "1.6369613e7"])
def test_rarer_spellings(cell):
    assert parse_serial_number(cell, "item") == 16369613


@given(numbers, st.integers(0, 6))
def test_a_rounded_number_never_names_another_item(number, decimals):
    with pytest.raises(ValueError, match="has rounded the item"):
        parse_serial_number(f"{number:.{decimals}E}", "item")


@pytest.mark.parametrize("cell", ["", "16369613.5", "16,369.613", "1,6369,613", "-1", "1E+99"])
def test_other_cells_are_refused(cell):
    with pytest.raises(ValueError, match="not a whole number"):
        parse_serial_number(cell, "item")
