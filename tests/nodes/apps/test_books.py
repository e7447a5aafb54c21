import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overhand_messages.scene import HEADING
from overhand_nodes.apps.media.book import LETTERS_PER_LINE, LINES_PER_PAGE, paginate
from overhand_nodes.apps.media.images import decode
from overhand_nodes.apps.media.shelf import Shelf
from tests.nodes.apps.helpers import write_epub, write_pdf

CZECH = (
    "Ruka má pět prstů: palec, ukazováček, prostředníček, prsteníček a malíček. Každý z nich se ohýbá zvlášť, a přece"
)
FRENCH = (
    "La main a cinq doigts, et le pouce est à côté de l’index. Voilà déjà une leçon très sérieuse, même pour un élève"
)


def read(folder):
    skipped = []
    shelf = Shelf(folder, lambda path, why: skipped.append(f"{path.name}: {why}"))
    book = shelf.book(0)
    return book, list(shelf.leaves(book)) if book else [], skipped


def paragraphs(leaves):
    return [paragraph for leaf in leaves for paragraph in leaf.picture.paragraphs]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [(CZECH, "utf-8"), (CZECH, "utf-8-sig"), (CZECH, "utf-16"), (CZECH, "cp1250"), (FRENCH, "cp1252")],
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, text, encoding, newline):
    content = f"Title: Ruka\nAuthor: overhand\n\n# Un\n\n{text}\nend.\n\nshort\nlines\n"
    (tmp_path / "x.txt").write_text(content, encoding, newline=newline)
    book, leaves, _ = read(tmp_path)
    assert (book.title, book.author) == ("Ruka", "overhand")
    assert paragraphs(leaves) == [HEADING + "Un", f"{text} end.", "short", "lines"]


def test_accents_stored_apart_are_joined(tmp_path):
    (tmp_path / unicodedata.normalize("NFD", "Café.txt")).write_text(unicodedata.normalize("NFD", CZECH), "utf-8")
    book, leaves, _ = read(tmp_path)
    assert (book.title, paragraphs(leaves)) == ("Café", [CZECH])


@given(st.lists(st.builds(lambda word, count: (word * count).strip(), st.text("ab ", max_size=9), st.integers(1, 900))))
def test_pages_lose_no_letter_and_are_never_overfull(texts):
    leaves = list(paginate(texts))
    assert "".join(paragraphs(leaves)).replace(" ", "") == "".join(texts).replace(" ", "")
    assert all(len("".join(leaf.picture.paragraphs)) <= LINES_PER_PAGE * LETTERS_PER_LINE for leaf in leaves)


@pytest.mark.parametrize("space", ["&#160;", "&nbsp;"], ids=["xml", "html"])
def test_an_epub_is_read_in_its_spines_order(tmp_path, space):
    first = f"<h1><span>Den</span> první</h1><p>Byl<i>o</i>{space}nebylo,\n &lt;kdysi&gt;<br/>dávno<!-- no --></p>"
    write_epub(tmp_path / "x.epub", [first, "", "<div>Konec<script>no</script></div>"])
    book, leaves, _ = read(tmp_path)
    assert (book.title, book.author, len(leaves)) == ("Příběh", "overhand", 2)
    assert paragraphs(leaves) == [HEADING + "Den první", "Bylo nebylo, <kdysi>", "dávno", "Konec"]


def test_a_pdfs_pages_keep_their_shape_and_colour(tmp_path):
    write_pdf(tmp_path / "x.pdf", ["red", "blue"], size=(200, 100))
    _, (_, second), _ = read(tmp_path)
    assert second.aspect == 2
    assert decode(second.picture, 100).getpixel((50, 25)) == pytest.approx((0, 0, 255), abs=3)


def test_what_cannot_be_read_is_named_with_its_cause(tmp_path):
    lock = '<encryption><CipherReference URI="book/text/part%200.xhtml"/></encryption>'
    write_epub(tmp_path / "locked.epub", ["x"], extra={"META-INF/encryption.xml": lock})
    (tmp_path / "blank.txt").write_text(" \n")
    (tmp_path / "._hidden.txt").write_text("left by a Mac")
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(21 * 10**6)
    assert read(tmp_path) == (
        None,
        [],
        [
            "blank.txt: it is empty",
            "huge.txt: it holds 21 MB, and the limit is 20 MB",
            "locked.epub: it is locked by DRM",
        ],
    )


def test_a_book_is_kept_as_far_as_an_oversized_chapter(tmp_path):
    write_epub(tmp_path / "x.epub", ["<p>Fine</p>", " " * 11 * 10**6])
    _, leaves, skipped = read(tmp_path)
    assert (paragraphs(leaves), skipped) == (["Fine"], ["x.epub: after page 1, it holds 11 MB, and the limit is 10 MB"])
