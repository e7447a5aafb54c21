import csv
import json
import shlex
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import msgpack
import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from mcap.reader import make_reader

from overhand import Message, UserError, home
from overhand.codec import Decoder, decode_plain, encode
from overhand.interface import Parameter
from overhand.live import wire
from overhand.message import Header
from overhand.recording.format import Manifest, Stored
from overhand.recording.reader import Recording
from overhand.recording.writer import new_recording
from overhand.schema import describe, mismatch
from tests.running import fields, json_lines
from tests.runtime.toys import Count, Frame

NAMED_AGAIN = ["--use", "scale=toys.py:Scale", "--use", "sum=toys.py:Sum"]
HEADER = Header("test", 0, 0, 0)


class Picture(Message):
    pixels: np.ndarray


@given(arrays(st.sampled_from(["u1", "u2", "i2", "f4", "f8", "?"]), array_shapes(min_dims=0, min_side=0)))
def test_arrays_survive_the_wire_and_the_disk(array):
    packet = encode("a", HEADER, Picture(array.T))
    for copy in (wire.from_frames(wire.to_bytes(packet)), Stored.of(packet).packet()):
        np.testing.assert_array_equal(Decoder(Picture)(copy).pixels, array.T, strict=True)


def test_numpy_values_can_stand_for_numbers_and_tuples():
    class Point(Message):
        count: int
        place: tuple[float, float]

    assert Decoder(Point)(encode("a", HEADER, Point(np.uint8(2), np.float32([1, 2])))) == Point(2, (1, 2))


@dataclass(frozen=True)
class Patch:
    pixels: np.ndarray
    corner: tuple[int, int]


class Tile(TypedDict):
    pixels: np.ndarray
    corner: tuple[int, int]


class Mosaic(Message):
    corner: tuple[int, int]
    pixels: np.ndarray | None = None
    pair: tuple[np.ndarray, list[int]] | None = None
    patches: dict[str, Patch] = {}
    tile: Tile | None = None
    parts: list["Mosaic"] = []


def test_an_array_travels_as_its_field_is_declared():
    given = np.array([1, 2])
    part = Mosaic(given, given, (given, given), {"a": Patch(given, given)}, Tile(pixels=given, corner=given))
    packet = encode("a", HEADER, Mosaic(given, parts=[part]))
    whole = Decoder(Mosaic)(packet)
    (got,) = whole.parts
    assert whole.corner == got.corner == got.patches["a"].corner == got.tile["corner"] == (1, 2)
    assert got.pair[1] == [1, 2]
    for array in (got.pixels, got.pair[0], got.patches["a"].pixels, got.tile["pixels"]):
        np.testing.assert_array_equal(array, given, strict=True)
    assert len(packet.arrays) == 4
    assert part.pixels is part.patches["a"].pixels is part.tile["pixels"] is given


class Crop(msgspec.Struct, rename="camel"):
    all_pixels: np.ndarray
    corner: tuple[int, int]


class OtherCrop(msgspec.Struct, rename="camel"):
    all_pixels: np.ndarray
    corner: tuple[int, int]


class Raw(msgspec.Struct, tag=True, array_like=True):
    values: np.ndarray


class Listed(msgspec.Struct, tag=True, array_like=True):
    values: list[int]


ROW = np.array([1, 2])


@pytest.mark.parametrize(
    ("declared", "given", "expected"),
    [
        (Crop, {"allPixels": ROW, "corner": (1, 2)}, Crop(ROW, (1, 2))),
        (Crop, {"allPixels": ROW, "corner": ROW}, Crop(ROW, (1, 2))),
        (Crop, OtherCrop(ROW, ROW), Crop(ROW, (1, 2))),
        (tuple[np.ndarray, np.ndarray], np.stack([ROW, -ROW]), (ROW, -ROW)),
        (tuple[tuple[np.ndarray, np.ndarray], list[int]], (np.stack([ROW, -ROW]), ROW), ((ROW, -ROW), [1, 2])),
        (list[np.ndarray], ROW[None], [ROW]),
        (list[Raw | Listed], [Listed(ROW), Raw(ROW)], [Listed([1, 2]), Raw(ROW)]),
        (tuple[np.ndarray, list[str]], (ROW, np.array(["a"])), (ROW, ["a"])),
    ],
)
def test_what_has_the_shape_of_a_field_arrives_as_its_type(declared, given, expected):
    holder = msgspec.defstruct("Holder", [("part", declared)], bases=(Message,))
    assert repr(Decoder(holder)(encode("a", HEADER, holder(given))).part) == repr(expected)


def damaged(draw, data):
    data = bytearray(data)
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data) - 1))
        data[at : at + 1] = draw(
            st.sampled_from([b"\xff" * 9, b"\xdd\x7f\xff\xff\xff"]) | st.binary(min_size=1, max_size=1)
        )
    return bytes(data[: draw(st.none() | st.integers(0, len(data)))])


@settings(max_examples=400)
@given(st.data())
def test_a_damaged_message_decodes_or_gives_a_clear_error(data):
    packet = encode("a", HEADER, Frame(3, np.arange(60, dtype=np.uint16).reshape(6, 10)))
    frames, stored, part = wire.to_bytes(packet), Stored.of(packet), data.draw(st.integers(0, 3))
    frames[part], stored.data = damaged(data.draw, frames[part]), damaged(data.draw, stored.data)
    for read in (lambda: wire.from_frames(frames), stored.packet):
        for decode in (Decoder(Frame), decode_plain):
            with suppress(UserError):
                decode(read())
                assert sum(array.nbytes for array in read().arrays) <= 120


@pytest.fixture
def small_file(tmp_path):
    with new_recording(tmp_path / "small.mcap", Manifest(), {"a.json": b"{}"}) as writer:
        writer.declare(describe("counts", Count))
        for number in range(30):
            writer.write(Stored.of(encode("counts", Header("test", number, number, number), Count(number))))
            if number % 10 == 9:
                writer.flush()
    return (tmp_path / "small.mcap").read_bytes()


@settings(max_examples=400)
@given(st.data())
def test_a_damaged_recording_gives_its_readable_part_or_a_clear_error(small_file, tmp_path, data):
    (tmp_path / "bad.mcap").write_bytes(damaged(data.draw, small_file))
    with suppress(UserError), Recording(tmp_path / "bad.mcap") as recording:
        numbers = [Decoder(Count)(each.packet()).number for each in recording.messages()]
        assert numbers == sorted(set(numbers) & set(range(30)))
        assert recording.home in ({}, {"a.json": b"{}"})


def test_a_file_cut_anywhere_opens_up_to_the_cut(small_file, tmp_path):
    counts = []
    for length in range(0, len(small_file), 7):
        (tmp_path / "cut.mcap").write_bytes(small_file[:length])
        with suppress(UserError), Recording(tmp_path / "cut.mcap") as recording:
            counts.append(len(list(recording.messages())))
            assert counts[-1] == recording.counts["counts"] and not recording.is_complete
    assert counts == sorted(counts) and set(counts) == {0, 10, 20, 30}


def test_an_oversized_message_is_refused():
    with pytest.raises(UserError, match="64 MiB"):
        encode("a", HEADER, Picture(np.zeros(2**26 + 1, np.uint8)))


def test_a_recording_cannot_choose_where_its_files_go(tmp_path):
    home.restore({"../out.json": b"", "/abs.json": b"", "a/b.json": b"", "run.py": b"", "ok.json": b""}, tmp_path / "h")
    assert [path.name for path in tmp_path.rglob("*.json")] == ["ok.json"]
    assert len(list((tmp_path / "h").iterdir())) == 1


def test_plain_mcap_and_msgpack_read_every_message(recorded):
    with recorded.open("rb") as file:
        found = [(c.topic, msgpack.unpackb(m.data)) for _, c, m in make_reader(file).iter_messages()]
    assert [body["data"]["number"] for topic, body in found if topic == "scaled"] == list(range(120))


def test_reruns_give_the_same_bytes_and_reproduce_a_lockstep_run(overhand, recorded, tmp_path):
    for name in "ab":
        overhand("rerun", recorded, *NAMED_AGAIN, "-o", f"{name}.mcap")
    assert (tmp_path / "a.mcap").read_bytes() == (tmp_path / "b.mcap").read_bytes()
    dumps = [overhand("dump", file, "--topic", "counts,scaled,total,ticks").stdout for file in (recorded, "a.mcap")]
    assert dumps[0] == dumps[1] and len(dumps[0].splitlines()) == 3 * 120 + 12
    assert "exists" in overhand("rerun", recorded, *NAMED_AGAIN, "-o", "a.mcap", status=2).stderr
    assert "also the input" in overhand("rerun", recorded, *NAMED_AGAIN, "-o", recorded, "--force", status=2).stderr


def test_code_and_paths_from_a_recording_must_be_named_again(overhand, tmp_path):
    overhand("launch", "chain.yaml", "--lockstep", "--duration", 1, "--set", "scale.log_to=x.csv", "--record", "a.mcap")
    words = ["rerun", "a.mcap"]
    for expected in (f"scale={tmp_path}/toys.py:Scale", f"scale.log_to={tmp_path}/x.csv"):
        words = shlex.split(overhand(*words, status=2).stderr.splitlines()[-1])[1:]
        assert expected in words
    overhand(*words)


def test_a_crash_in_a_rerun_shows_its_traceback_and_loses_no_file(overhand, recorded, tmp_path):
    (tmp_path / "out.mcap").write_text("precious")
    words = ["--only", "scale", "--use", "scale=toys.py:Faulty", "-o", "out.mcap", "--force"]
    done = overhand("rerun", recorded, *words, "--pdb", input="p message.number + 77\n", status=1)
    assert "ZeroDivisionError" in done.stderr and "'scale' crashed" in done.stderr and "77" in done.stdout
    assert (tmp_path / "out.mcap").read_text() == "precious"
    assert not list(tmp_path.glob(".*mcap"))


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ("value: float = 0.0\n    extra: str = ''", None),
        ("value: float\n    extra: str", "Count.extra is not sent and has no default"),
        ("value: str = ''", "Count.value is sent as number but read as string"),
    ],
)
def test_an_old_recording_reads_with_a_new_field_and_names_any_other_change(
    overhand, recorded, tmp_path, change, refusal
):
    source = tmp_path / "toys.py"
    source.write_text(source.read_text().replace("value: float = 0.0", change))
    done = overhand("rerun", recorded, *NAMED_AGAIN, status=2 if refusal else 0)
    assert not refusal or refusal in done.stderr
    assert len(overhand("dump", recorded, "--topic", "counts").stdout.splitlines()) == 120


def test_rerun_diff_says_what_changed(overhand, recorded):
    assert "no differences" in overhand("rerun", recorded, *NAMED_AGAIN, "--diff").stdout
    changed = [recorded, *NAMED_AGAIN, "--set", "scale.factor=1.001", "--diff"]
    assert "scaled: 'value' differs in 120 of 120 messages" in overhand("rerun", *changed, status=1).stdout
    assert json.loads(overhand("rerun", *changed, "--json", "--tolerance", 0.001).stdout)["same"]


def test_a_diff_of_a_cut_shows_only_what_the_change_does(overhand, recorded):
    overhand("cut", recorded, "--start", 2, "--end", 3, "-o", "cut.mcap")
    assert "start afresh" in overhand("rerun", "cut.mcap", *NAMED_AGAIN, "--diff", status=1).stderr  # as its rng does
    overhand("rerun", "cut.mcap", *NAMED_AGAIN, "--set", "scale.label=harmless", "--diff")


def test_no_file_is_lost_to_a_launch_that_fails_or_names_it_twice(overhand, recorded, tmp_path):
    before = recorded.read_bytes()
    launch = ["launch", "chain.yaml", "--lockstep", "--duration", 1, "--force", "--record"]
    overhand(*launch, recorded, "--set", "sum.step=-1", status=2)
    assert recorded.read_bytes() == before
    assert "also the input" in overhand(*launch, "chain.yaml", status=2).stderr
    assert "already a recording" in overhand("import", recorded, "-o", "b.mcap", status=2).stderr


def test_a_diff_passes_over_a_topics_other_publishers(overhand, graph):
    overhand("launch", graph("other: {use: toys.py:Negate}"), "--lockstep", "--duration", 1, "--record", "a.mcap")
    assert "scaled (30)" in overhand("rerun", "a.mcap", "--only", "scale", *NAMED_AGAIN[:2], "--diff").stdout


def test_a_rerun_says_which_options_have_no_effect(overhand, recorded):
    done = overhand("rerun", recorded, *NAMED_AGAIN, "--only", "sum", "--set", "scale.factor=2")
    assert "scale.factor=2 has no effect" in done.stderr


def test_a_path_inside_a_parameter_must_be_named_again_too():
    class Job(msgspec.Struct):
        targets: list[Path]

    assert Parameter(dict[str, Job], {}).is_unsafe_path and not Parameter(list[Count], []).is_path


def test_tuples_of_different_lengths_do_not_fit():
    flat, deep = (msgspec.defstruct("P", [("at", tuple[(float,) * n])], bases=(Message,)) for n in (2, 3))
    assert mismatch(describe("a", flat), describe("a", deep)) == "P.at is sent with 2 items but read with 3"


def test_a_cut_reruns_from_the_latched_state(overhand, recorded, tmp_path):
    overhand("cut", recorded, "--start", 2, "--end", 3, "-o", "cut.mcap")
    overhand("rerun", "cut.mcap", *NAMED_AGAIN, "-o", "again.mcap")
    assert [each["total"] for each in fields(tmp_path / "again.mcap", "total")] == list(range(60, 91))
    assert "comparing 2.0 to 3.0 s" in overhand("diff", recorded, "cut.mcap").stderr
    assert json.loads(overhand("info", "cut.mcap", "--json").stdout)["start_ns"] == 2e9
    assert "runs 0.0 to 4.0 s" in overhand("cut", recorded, "--start", 9, "-o", "x.mcap", status=2).stderr


def test_dump_summarises_large_arrays(overhand, recorded):
    line = json_lines(overhand("dump", recorded, "--topic", "frames", "--start", 1))[0]
    pixels = {"dtype": "uint16", "shape": [8, 512], "min": 30, "max": 30, "mean": 30}
    assert line == {
        "topic": "frames",
        "seq": 30,
        "stamp_ns": 1e9,
        "origin_ns": 1e9,
        "data": {"number": 30, "pixels": pixels},
    }


def test_csv_has_a_row_for_each_item_and_keeps_text_as_text(overhand, tmp_path):
    class Scores(Message):
        round: int
        seats: list[dict]

    with new_recording(tmp_path / "a.mcap", Manifest(), {}) as writer:
        writer.declare(describe("scores", Scores))
        seats = [{"name": "=1+1", "net": -5, "at": [1, 2]}, {"name": "é,", "net": 5, "at": [3, 4]}]
        for scores in (Scores(1, []), Scores(2, seats)):
            writer.write(Stored.of(encode("scores", HEADER, scores)))
    overhand("export", "a.mcap", "-o", "a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["round"], row["name"], row["net"], row["at.1"]) for row in rows] == [
        ("1", "", "", ""),
        ("2", "'=1+1", "-5", "2"),
        ("2", "é,", "5", "4"),
    ]


def test_csv_marks_only_what_a_spreadsheet_would_change(overhand, tmp_path):
    class Notes(Message):
        outline: list[list[float]]
        texts: dict[str, str]

    changed = ["007", "1,000.5", "$5", "(5)", "1 1/2", "12:30", "2020-01-02 03:04:05", "1.2.2020", "2 May 2020", "TRUE"]
    kept = ["#12", "1_2", "3 (2)", "[1]", "{1}", "1 2 3", "1;2", "1+2", "1-2-3-4", "127.0.0.1", "5*", "12"]
    notes = Notes([[0.5, 1e-9]], {f"n{index}": text for index, text in enumerate(changed + kept)})
    with new_recording(tmp_path / "a.mcap", Manifest(), {}) as writer:
        writer.declare(describe("notes", Notes))
        writer.write(Stored.of(encode("notes", HEADER, notes)))
    overhand("export", "a.mcap", "-o", "a.csv")
    (row,) = csv.DictReader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines())
    assert json.loads(row["outline"]) == notes.outline
    assert [row[f"texts.{key}"] for key in notes.texts] == [f"'{text}" for text in changed] + kept


@pytest.mark.parametrize("command", ["info", "dump", "rerun"])
def test_what_is_no_recording_is_refused(overhand, command):
    assert "No such file" in overhand(command, "missing.mcap", status=2).stderr
    assert "not a recording" in overhand(command, "chain.yaml", status=2).stderr
