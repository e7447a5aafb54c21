import json
import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageSequence

from overhand import Context
from overhand.testing import Bench
from overhand_nodes.rendering import text
from overhand_nodes.rendering.backlog import Backlog
from overhand_nodes.rendering.gif import Gif
from tests.conftest import COMMAND
from tests.nodes.rendering.windows import Clock

SMALL = {"width": 96, "height": 64}
NODE = f"{Path(__file__).with_name('windows.py')}:Clock"


def film(context, seconds, **params):
    with Bench.of_node(Clock, context, **SMALL | params) as bench:
        bench.advance(seconds)


def frames_of(path):
    with Image.open(path) as gif:
        return [
            (np.asarray(frame.convert("RGB"), int), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)
        ]


def launch_file(tmp_path, **nodes):
    listed = {name: {"use": NODE, "params": params} for name, params in nodes.items()}
    (tmp_path / "graph.yaml").write_text(json.dumps({"nodes": listed}))
    return "graph.yaml"


def test_a_screenshot_is_the_last_picture_and_the_only_one_drawn(tmp_path, monkeypatch):
    times, draw = [], Clock.draw
    monkeypatch.setattr(Clock, "draw", lambda node: (times.append(node.time_s), draw(node)))
    film(Context(0, tmp_path, screenshot=tmp_path / "last.png"), 1.7)
    picture = np.asarray(Image.open(tmp_path / "last.png"))
    assert (picture.shape, *picture[0, 0], *picture[-1, 0]) == ((64, 96, 3), 150, 0, 0, 0, 0, 200)
    assert len(times) == 1


def test_a_gif_follows_the_runs_clock_and_holds_only_changes(tmp_path):
    film(Context(0, tmp_path, video=tmp_path / "run.gif"), 2, gif_fps=10, video_from_s=0.5)
    frames = frames_of(tmp_path / "run.gif")
    assert [duration for _, duration in frames] == [500, 500, 500]
    assert [picture[0, 0, 0] for picture, _ in frames] == pytest.approx([50, 100, 150], abs=4)
    assert [picture[-1, 0, 2] for picture, _ in frames] == pytest.approx([200] * 3, abs=4)


def test_a_restarted_window_keeps_the_video_so_far(tmp_path):
    context = Context(0, tmp_path, realtime=True, video=tmp_path / "run.gif")
    context.video.write_bytes(b"an earlier run's, to be replaced")
    os.utime(context.video, (0, 0))
    for blue in (100, 150, 200):
        with Bench.of_node(Clock, context, **SMALL, blue=blue) as bench:
            bench.node().resume(crashed=False)
            bench.advance(0.2)
    blues = [frames_of(tmp_path / name)[0][0][-1, 0, 2] for name in ("run.gif", "run-2.gif", "run-3.gif")]
    assert blues == pytest.approx([100, 150, 200], abs=4)


def test_a_gif_keeps_its_colours_through_many_unlike_scenes(tmp_path):
    rng, gif = np.random.default_rng(0), Gif(tmp_path / "scenes.gif", 10, 0, 960)
    scenes = [rng.integers(0, 256, (8, 8, 3), np.uint8).repeat(8, 0).repeat(8, 1) for _ in range(12)]
    for number, scene in enumerate(scenes):
        gif.add(scene, number / 10)
    gif.close()
    for (picture, _), scene in zip(frames_of(tmp_path / "scenes.gif"), scenes, strict=True):
        assert np.abs(picture - scene).mean() < 8


def test_an_mp4_lasts_as_long_as_the_run_even_at_an_odd_size(tmp_path):
    film(Context(0, tmp_path, video=tmp_path / "run.mp4"), 2, width=97, height=65)
    video, reds = cv2.VideoCapture(str(tmp_path / "run.mp4")), []
    while (frame := video.read()[1]) is not None:
        reds.append(frame[8, 8, 2])
    assert reds == pytest.approx(np.repeat([0, 50, 100, 150], 15), abs=8)


def test_two_windows_in_one_process_keep_their_own_pictures(overhand, tmp_path):
    graph = launch_file(tmp_path, first=SMALL | {"blue": 10}, second={"width": 128, "height": 64, "blue": 250})
    overhand("launch", graph, "--lockstep", "--duration", 1, "--screenshot", "shot.png")
    pictures = [np.asarray(Image.open(path)) for path in tmp_path.glob("shot*.png")]
    assert sorted((picture.shape[1], picture[-1, -1, 2]) for picture in pictures) == [(96, 10), (128, 250)]


@pytest.mark.skipif(not Path("/usr/share/glvnd").exists(), reason="needs Linux's OpenGL dispatcher")
def test_a_missing_driver_gives_its_cure(overhand, tmp_path):
    no_drivers = {"__EGL_VENDOR_LIBRARY_DIRS": str(tmp_path)}
    done = overhand("launch", launch_file(tmp_path, window=SMALL), "--duration", 1, status=1, env=no_drivers)
    assert "apt install" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(not shutil.which("xdotool"), reason="xdotool is not installed")
def test_a_real_window_publishes_its_input_remembers_its_screen_and_ends_the_run(overhand, display, tmp_path):
    environment = os.environ | {"DISPLAY": display}
    graph = launch_file(tmp_path, window={"width": 400, "height": 200})

    def xdotool(*words):
        return subprocess.run(["xdotool", *words], env=environment, capture_output=True, text=True, timeout=120).stdout

    command = [*COMMAND, "launch", graph, "--record", "run.mcap", "--duration", "200"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as run:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "test clock").split()[0]
            xdotool("windowfocus", "--sync", window, "mousemove", "--window", window, "100", "150", "click", "1")
            xdotool("key", "7", "Return", "Escape", "F8", "F10", "q")
            assert run.wait(120) == 0
        finally:
            run.terminate()

    def dump(topic):
        return [json.loads(line)["data"] for line in overhand("dump", "run.mcap", "--topic", topic).stdout.splitlines()]

    assert [key["key"] for key in dump("keys") if key["down"]] == ["7", "enter", "escape", "q"]
    assert len(dump("marks")) == 1
    remembered = Path(os.environ["OVERHAND_HOME"], "screens.json")
    (press,) = [mouse for mouse in dump("mouse") if mouse["kind"] == "press"]
    assert (press["position"], press["buttons"]) == (pytest.approx([0.25, 0.75], abs=0.01), ["left"])
    assert json.loads(remembered.read_text())["windows"] == {"window": {"screen": 1, "fullscreen": False}}


def test_a_slow_window_skips_to_the_newest_message(monkeypatch):
    now_s, backlog, delays_s = 0.0, Backlog(), []
    monkeypatch.setattr("overhand_nodes.rendering.backlog.time", SimpleNamespace(perf_counter=lambda: now_s))
    for frame in range(300):
        now_s = max(now_s, frame / 30)
        if not backlog.should_skip(round(frame / 30 * 1e9), 1 / 30):
            now_s += 0.1
            backlog.note_picture(round(frame / 30 * 1e9))
            delays_s.append(now_s - frame / 30)
    assert len(delays_s) >= 95
    assert max(delays_s) < 0.14


def test_accented_letters_have_glyphs_of_their_own():
    letters = "eéěëzžłøßñЖΩ\U0010ffff"
    assert len({text.text_image(letter, 24).tobytes() for letter in letters}) == len(letters)


def test_text_may_run_off_an_image():
    image = np.zeros((20, 20, 3), np.uint8)
    text.draw_text(image, "far away", (-500, 300), 12)
    assert not image.any()
    text.draw_text(image, "half on", (-15, 2), 12)
    assert image.any()
