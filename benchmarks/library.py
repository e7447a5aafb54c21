"""Opening 2,000 photographs and 1,000-page books, live, beside the time that loading them all first would take."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from PIL import Image, ImageDraw

from benchmarks.common import COMMAND, median_s, overhand
from overhand import Message, Node, Output, Role, every
from overhand.codec import Decoder
from overhand.recording.reader import Recording
from overhand_messages.controls import Key
from overhand_nodes.screen.node import Screen

#: What to time, the key that starts it, and the keys that follow. Each takes a second; `.` waits.
PLAN = [
    ("", "", "enter right right"),
    ("wall", "enter", ". right right right . enter"),
    ("photo_table", "a", ". escape left enter ."),
    ("epub", "enter", "right backspace right"),
    ("pdf", "enter", "right backspace right"),
    ("text", "enter", "right ."),
]
KEYS = [
    (label * (number == 0), key) for label, first, rest in PLAN for number, key in enumerate([first, *rest.split()])
]


class Typist(Node):
    role = Role.SIMULATOR
    keys: Output[Key]

    @every(hz=1)
    def press(self) -> None:
        for _, key in KEYS[round(self.origin_ns / 1e9) :][:1]:
            self.keys.send(Key(key))
            self.keys.send(Key(key, down=False))


class Painted(Message):
    scene: str
    has_page: bool
    is_complete: bool  # whether all the pictures in view have loaded
    drawing_ms: float


class WatchedScreen(Screen):
    painted: Output[Painted]

    def draw(self) -> None:
        began = time.perf_counter()
        super().draw()
        self.surface.present()
        scene, drawing_ms = self._scene, 1e3 * (time.perf_counter() - began)
        self.painted.send(Painted(scene.name, bool(scene.state.get("page")), not self._pictures.waiting, drawing_ms))


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(prog="library")
    parser.add_argument("--photographs", type=int, default=2000)
    parser.add_argument("--pages", type=int, default=1000)
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        photograph = make_pictures(folder / "pictures", options.photographs)
        make_books(folder / "books", options.pages)
        memory = launch(folder)
        with Recording(folder / "run.mcap") as recording:
            painted = [(s.stamp_ns / 1e9, Decoder(Painted)(s.packet())) for s in recording.messages(["painted"])]
        all_first_s = options.photographs * median_s(lambda: Image.open(photograph).load())
    results = {}
    for pressed_s, (label, _) in enumerate(KEYS):
        if scene := {"": "", "wall": "wall", "photo_table": "photos"}.get(label, "reader"):
            shown = [
                (time_s - pressed_s, frame.is_complete)
                for time_s, frame in painted
                if time_s > pressed_s and frame.scene == scene and (frame.has_page or scene != "reader")
            ]
            loaded_s = next((round(time_s, 2) for time_s, is_complete in shown if is_complete), None)
            results[label] = {"opens_s": round(shown[0][0], 2) if shown else None, "all_in_view_s": loaded_s}
    drawing_ms = [frame.drawing_ms for _, frame in painted]
    return results | {
        "frame_ms": {"median": round(np.median(drawing_ms), 1), "longest": round(max(drawing_ms), 1)},
        "peak_mb": memory,
        "loading_all_photographs_first_s": round(all_first_s),
    }


def make_pictures(folder, count):
    """Links to one grainy 12-megapixel JPEG, as large as a phone's, and among them a 50-megapixel PNG."""
    folder.mkdir()
    grain = np.random.default_rng(0).integers(60, 200, (500, 666, 3), np.uint8)
    Image.fromarray(grain).resize((4000, 3000)).save(first := folder / "IMG_0.JPG", quality=90)
    for number in range(1, count):
        os.link(first, folder / f"IMG_{number}.JPG")
    Image.fromarray(grain).resize((8160, 6120), Image.Resampling.NEAREST).save(folder / "IMG_20.png", compress_level=1)
    return first


def make_books(folder, pages):
    from tests.nodes.apps.helpers import write_epub

    folder.mkdir()
    paragraph = "A hand may open, point or close, and the page follows where it goes. " * 9  # a third of a page
    write_epub(folder / "1.epub", [f"<p>{paragraph}</p>" * 60] * (pages // 20))
    page = Image.new("L", (595, 842), "white")
    ImageDraw.Draw(page).text((50, 50), "\n".join([paragraph[:100]] * 20))
    page.save(folder / "2.pdf", save_all=True, append_images=[page] * (pages - 1))
    (folder / "3.txt").write_text(f"{paragraph}\n\n" * 3 * pages)


def launch(folder):
    nodes = {
        "apps": {"use": "apps", "params": {"books": "books", "pictures": "pictures"}},
        "screen": {"use": f"{__file__}:WatchedScreen"},
        "typist": {"use": f"{__file__}:Typist"},
    }
    (graph := folder / "library.yaml").write_text(json.dumps({"nodes": nodes}))
    name = f"library-{os.getpid()}"
    words = ["launch", graph, "--headless", "--name", name, "--duration", len(KEYS), "--record", folder / "run.mcap"]
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}  # its nodes import this file
    with subprocess.Popen(
        [*COMMAND, *map(str, words)], env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as graph:
        said = []
        for line in graph.stdout:
            said.append(line.decode())
            if "is running" in said[-1]:
                break
        else:
            sys.exit("".join(said))
        processes = {n["name"]: psutil.Process(n["pid"]) for n in json.loads(overhand("ps", "--json", "--name", name))}
        peaks, end = {"apps": 0, "screen": 0}, time.monotonic() + len(KEYS) - 3
        while time.monotonic() < end:
            peaks = {node: max(peak, round(processes[node].memory_info().rss / 1e6)) for node, peak in peaks.items()}
            time.sleep(0.05)
        graph.communicate()
    return peaks
