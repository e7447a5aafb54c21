"""What users have stored keeps opening. `stored/N` holds files as format version N wrote them; never rewrite those."""

import shutil
from pathlib import Path

import pytest

from overhand import plugins
from overhand.codec import Decoder
from overhand.interface import interface_of
from overhand.recording.reader import Recording
from overhand.schema import describe, mismatch
from overhand_calibration.glove import load_glove_calibration
from overhand_calibration.stored import load_calibration
from overhand_nodes.apps import bookmarks, settings
from overhand_nodes.blackjack.ledger import Ledger, Player, ledger_path
from overhand_nodes.rendering import placement
from tests.running import fields

pytestmark = pytest.mark.parametrize("folder", sorted(Path(__file__).parent.glob("stored/*")), ids=lambda p: p.name)


def test_a_recording_reads_with_todays_types_and_reruns(folder, overhand, tmp_path):
    interfaces = [interface_of(plugins.load_node_class(name)) for name in plugins.registered("nodes")]
    types = {kind.__name__: kind for each in interfaces for kind in each.outputs.values()}
    with Recording(folder / "table.mcap") as recording:
        for topic in recording.topics.values():
            assert mismatch(topic, describe(topic.name, types[topic.type])) is None
        last = {
            each.topic: Decoder(types[recording.topics[each.topic].type])(each.packet())
            for each in recording.messages()
        }
    assert last["depth"].image_mm[40:44, 64].tolist() == [1303, 1301, 1298, 1302]
    overhand("rerun", folder / "table.mcap", "-o", "again.mcap")
    assert len(fields(tmp_path / "again.mcap", "hands")) == 6


def test_the_users_files_open(folder, tmp_path):
    home = shutil.copytree(folder / "home", tmp_path / "home")
    calibration = load_calibration(home)
    assert (calibration.corrections.seats, calibration.projector.picture_mm[2]) == (3, (600, 340, 1300))
    assert load_glove_calibration(home, "default").bends["right"].fist == (55,) * 5
    assert settings.load(home) == settings.Settings(rotation="roll", volume=0.5)
    assert bookmarks.load(home) == {"book.epub": bookmarks.Bookmark(41, 0.25)}
    assert placement.recall(home, "projector") == placement.Placement(2, fullscreen=True)
    ledger = Ledger(ledger_path(home, "ledger"))
    assert ledger.players() == [Player(1, "Player 1", 2, 1007.5)]
    assert [result.seats[0].net for _, result in ledger.rounds()] == [7.5]
    ledger.close()
