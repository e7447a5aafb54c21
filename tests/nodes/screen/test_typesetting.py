import numpy as np
import pytest

from overhand_messages.scene import Page
from overhand_nodes.screen.typesetting import page


def ink(*paragraphs):
    return np.asarray(page(Page(paragraphs), zoom=0.5))[..., 0] < 150


def test_accented_letters_have_shapes_of_their_own():
    letters = "eéěèëęrřuůüßłaЖλ\u4e00"  # the last is one that the font lacks
    assert len({ink(letter).tobytes() for letter in letters}) == len(letters)


@pytest.mark.parametrize("text", ["WWWWW " * 340, "m" * 2000], ids=["wide words", "one long word"])
def test_even_the_widest_text_stays_on_the_page(text):
    rows, columns = np.nonzero(inked := ink(text))
    assert 0.8 < rows.max() / inked.shape[0] < 0.97
    assert 0.8 < columns.max() / inked.shape[1] < 0.93
