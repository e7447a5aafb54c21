"""The set-up screen in a real window, under real mouse and key events."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from subprocess import PIPE, STDOUT

import numpy as np
import pytest
from PIL import ImageGrab

from overhand.home import user_home
from overhand.live.guest import latest
from overhand_calibration import homography
from overhand_calibration.stored import check_calibration
from overhand_messages import Table
from overhand_messages.sketch import Sketch, Text
from overhand_nodes.rendering import placement
from overhand_nodes.setup.page import BLUE
from tests.conftest import COMMAND

SIZE = (1280, 720)
LIVE_CAMERA = """
from overhand import Role
from overhand_nodes.simulator.rig_node import RigNode

class Camera(RigNode):
    role = Role.DEVICE
"""


def eventually(question, seconds=60):
    deadline = time.monotonic() + seconds
    while not (answer := question()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return answer


class Desktop:
    """Somebody at an X display on which a graph runs."""

    def __init__(self, display):
        self.display, self.environment = display, os.environ | {"DISPLAY": display}

    @contextmanager
    def launch(self, graph, *options, cwd):
        command = [*COMMAND, "launch", graph, *options, "--use", "vision=convexity", "--set", "depth.fps=10"]
        command += ["--name", "setup", "--duration", "250"]
        with subprocess.Popen(command, env=self.environment, cwd=cwd, stdout=PIPE, stderr=STDOUT) as run:
            try:
                assert any(b"Found a table" in line for line in run.stdout)
                eventually(table)
                self.do("search", "--name", "overhand", "windowmove", 0, 0, "windowfocus")
                yield
            finally:
                run.terminate()
                run.communicate(timeout=60)

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True, timeout=60)

    def drag(self, start, end):
        self.do("mousemove", *start, "mousedown", 1, "mousemove", *end, "sleep", 0.1, "mouseup", 1)

    def shows(self, colour, x, y):
        return ImageGrab.grab(xdisplay=self.display).getpixel((x, y))[:3] == colour


@pytest.fixture
def desktop(display):
    if not shutil.which("xdotool"):
        pytest.skip("xdotool is not installed")
    return Desktop(display)


def table():
    return latest("setup", "table", Table)


def place(text):
    """The pixel at which the set-up screen shows a text, once it does."""

    def find():
        shapes = (latest("setup", "sketch", Sketch) or Sketch()).shapes
        return next((shape.at for shape in shapes if isinstance(shape, Text) and shape.text.startswith(text)), None)

    return np.round(np.multiply(eventually(find), SIZE)).astype(int)


def test_mouse_and_keys_correct_the_table_and_calibrate_the_projector(desktop, tmp_path):
    with desktop.launch("calibrate-demo", "--set", "depth.presses_keys=false", cwd=tmp_path):
        (x, y), before = place("2"), table().seats[1].position_mm
        eventually(lambda: desktop.shows(BLUE, x - 12, y))
        desktop.drag((x, y), (x, y - 60))
        eventually(lambda: desktop.shows(BLUE, x - 12, y - 60) and table().corrections.seat_shifts_mm)
        assert np.subtract(table().seats[1].position_mm, before) == pytest.approx((0, 143), abs=10)

        desktop.do("key", "3")
        eventually(lambda: len(table().seats) == 3)
        desktop.do("mousemove", *place("Detect table"), "click", 1)
        eventually(lambda: table().scan == 2)

        desktop.do("key", "c")
        place("Drag each mark")
        desktop.drag((192, 612), (100, 650))
        desktop.do("key", "Return")
        place("The projector is calibrated")
        assert homography.apply(table().projection, (-750, -450)) * SIZE == pytest.approx((100, 650), abs=8)


def test_the_first_game_opens_the_set_up_screen_and_keeps_its_screen_and_result(desktop, tmp_path):
    (tmp_path / "camera.py").write_text(LIVE_CAMERA)
    with desktop.launch("table", "--use", "depth=camera.py:Camera", cwd=tmp_path):
        x, y = place("2")
        eventually(lambda: desktop.shows(BLUE, x - 12, y))
        desktop.do("key", "c")
        eventually(lambda: placement.recall(user_home(), "projector").fullscreen and desktop.shows(BLUE, 1088, 108))
        desktop.do("search", "--name", "overhand", "windowfocus", "key", "Up", "Return")
        place("The projector is calibrated")
        desktop.do("key", "Return")
        eventually(lambda: not table().in_setup and not desktop.shows((0, 0, 0), 640, 200))
    assert check_calibration(user_home()).state == "good"
