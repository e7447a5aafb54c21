import pytest

from overhand_messages.scene import Cover, File, Page
from overhand_nodes.glove.script import grab, left, move, press, pull, push, relax, release, right
from tests.nodes.apps.helpers import User, write_epub, write_pdf


def page_of(scene):
    return next(item for item in scene.items if isinstance(item.picture, Page))


@pytest.fixture
def books(tmp_path):
    (folder := tmp_path / "books").mkdir()
    (folder / "a.TXT").write_text("A line of words, and then another.\n" * 20_000)
    write_epub(folder / "b.epub", ["<p>Jedna</p>", "<p>Dvě</p>"], cover=b"not looked at here")
    write_pdf(folder / "c.Pdf", ["red", "blue"], title="Café", author="overhand")
    return folder


def test_left_and_right_choose_among_titles_authors_and_covers(launch, books):
    user = launch("reader", books=books)
    assert [item.picture for item in user.scene.items if item.picture] == [
        Cover("a", ""),
        File(str(books / "b.epub"), 512, member="book/art.png"),
        File(str(books / "c.Pdf"), 512, page=0),
    ]
    assert user.do(right(), right()) == {"book": "Café", "author": "overhand", "page": None, "scroll": None}
    assert user.do(left())["book"] == "Příběh"


def test_a_long_title_is_cut_to_a_line_above_its_author(launch, tmp_path):
    (folder := tmp_path / "books").mkdir()
    write_epub(folder / "long.epub", ["<p>Text</p>"], title="A Long, Long Title " * 6)
    title, author, *_ = launch("reader", books=folder).text.splitlines()
    assert (len(title), title[-1], author) == (56, "…", "overhand")


def test_the_shelf_springs_back_at_its_end(launch):
    places = launch("reader").track(lambda scene: scene.items[0].position_mm[0], left())
    assert max(places) > 30
    assert places[-1] == 0


def test_pull_opens_left_and_right_turn_push_closes_and_b_leaves(launch, books):
    user = launch("reader", books=books)
    assert user.do(pull())["page"] == 1
    assert user.do(left(), right(), right())["page"] == 3
    assert user.do(left())["page"] == 2
    assert user.do(push())["page"] is None
    user.do(press("b"))
    assert user.scene.name == "menu"


def test_grab_scrolls_and_release_lets_go(launch):
    user = launch("reader")
    user.do(pull())
    assert user.do(grab(60))["scroll"] == pytest.approx(0.2, abs=0.05)
    held = user.do(release())["scroll"]
    assert user.do(move((0, -0.5, 0)))["scroll"] == held
    assert page_of(user.scene).crop[1] == pytest.approx(held, abs=0.002)


def test_text_dragged_too_far_glides_back_on_release(launch):
    user = launch("reader")
    assert user.do(pull(), grab(-100), relax())["scroll"] < -0.1
    tops = user.track(lambda scene: page_of(scene).crop[1], release())
    assert tops == sorted(tops)
    assert len(set(tops)) > 5
    assert tops[-1] == 0


def test_each_books_page_and_scroll_survive_a_restart_and_its_files_are_untouched(tmp_path, books):
    before = {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in books.iterdir()}
    with User(tmp_path, start="reader", books=books) as user:
        user.type("enter " + "right " * 130, settle_s=0.04)
        user.type("down down down up backspace right right enter right down")
    with User(tmp_path, start="reader", books=books) as user:
        assert user.type("enter") == {"book": "a", "author": "", "page": 131, "scroll": 0.24}
        assert user.type("escape right enter")["page"] == 1
        assert user.type("escape right enter") == {"book": "Café", "author": "overhand", "page": 2, "scroll": 0.12}
    assert before == {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in books.iterdir()}


def test_a_book_that_has_shrunk_opens_at_its_last_page(tmp_path, books):
    with User(tmp_path, start="reader", books=books) as user:
        user.type("enter right right right")
    (books / "a.TXT").write_text("All that is left.")
    with User(tmp_path, start="reader", books=books) as user:
        assert user.type("enter")["page"] == 1


def test_damaged_books_are_skipped_by_name(launch, books, caplog):
    (books / "0.pdf").write_bytes(b"%PDF-1.4 and no more")
    (books / "1.epub").write_bytes(b"PK")
    write_epub(books / "2.epub", ["<img src='only.png'/>"], title="Wordless")
    user = launch("reader", books=books)
    assert "Skipped 0.pdf" in user.text
    assert "1.epub: it is damaged" in caplog.text
    assert user.state["book"] == "Wordless"
    assert user.type("enter")["book"] == "a"
    assert "Skipped 2.epub: it has no text" in user.text


def test_an_empty_folder_says_what_to_put_there(launch, tmp_path):
    (folder := tmp_path / "empty").mkdir()
    user = launch("reader", books=folder)
    user.type("enter left right down")
    assert str(folder) in user.text
    assert "plain text, EPUB or PDF" in user.text
    (folder / "new.txt").write_text("Here now.")
    assert user.type("escape enter right enter")["book"] == "new"
