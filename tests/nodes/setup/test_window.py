"""The set-up screen in a real window, under real mouse and key events."""

import os
import shutil
import subprocess
import time

import numpy as np
import pytest
from PIL import ImageGrab

from overhand.live.guest import latest
from overhand_messages import Table
from overhand_messages.sketch import Sketch, Text
from overhand_nodes.setup.page import BLUE
from tests.conftest import COMMAND

SIZE = (1280, 720)


def eventually(question, seconds=120):
    deadline = time.monotonic() + seconds
    while not (answer := question()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return answer


@pytest.mark.skipif(not shutil.which("xdotool"), reason="xdotool is not installed")
def test_mouse_and_keys_correct_the_table_and_calibrate_the_projector(display, tmp_path):
    environment = os.environ | {"DISPLAY": display}

    def xdotool(*words):
        subprocess.run(["xdotool", *map(str, words)], env=environment, check=True, timeout=60)

    def place(text):
        def find():
            shapes = (latest("setup", "sketch", Sketch) or Sketch()).shapes
            return next((shape.at for shape in shapes if isinstance(shape, Text) and shape.text.startswith(text)), None)

        return np.round(np.multiply(eventually(find), SIZE)).astype(int)

    def table():
        return latest("setup", "table", Table)

    def drag(start, end):
        xdotool("mousemove", *start, "mousedown", 1, "mousemove", *end, "sleep", 0.1, "mouseup", 1)

    def is_blue(x, y):
        return ImageGrab.grab(xdisplay=display).getpixel((x, y))[:3] == BLUE

    options = ["--use", "depth=simulated_user", "--set", "depth.presses_keys=false", "--use", "vision=convexity"]
    command = [
        *COMMAND,
        "launch",
        "calibrate",
        *options,
        "--set",
        "depth.fps=10",
        "--name",
        "setup",
        "--duration",
        "250",
    ]
    with subprocess.Popen(
        command, env=environment, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as run:
        try:
            assert any(b"Found a table" in line for line in run.stdout)
            seat, before = place("2"), table().seats[1].position_mm
            xdotool("search", "--name", "overhand", "windowmove", 0, 0, "windowfocus")
            eventually(lambda: is_blue(seat[0] - 12, seat[1]))
            drag(seat, seat - (0, 60))
            eventually(lambda: is_blue(seat[0] - 12, seat[1] - 60) and table().corrections.seat_shifts_mm)
            assert np.subtract(table().seats[1].position_mm, before) == pytest.approx((0, 143), abs=10)

            xdotool("key", "3")
            eventually(lambda: len(table().seats) == 3)
            xdotool("mousemove", *place("Detect table"), "click", 1)
            eventually(lambda: table().scan == 2)

            xdotool("key", "c")
            place("Drag each mark")
            drag((192, 612), (100, 650))
            xdotool("key", "Return")
            place("The projector is calibrated")
            x, y, scale = np.reshape(table().projection, (3, 3)) @ (-750, -450, 1)
            assert (x / scale * 1280, y / scale * 720) == pytest.approx((100, 650), abs=8)

            xdotool("key", "Return")
            eventually(lambda: not table().in_setup)
        finally:
            run.terminate()
            run.communicate(timeout=60)
