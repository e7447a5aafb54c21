"""A person plays a round of the live demo, with real mouse and key events."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest

from overhand.codec import Decoder
from overhand.errors import UserError
from overhand.live.guest import describe_run, guest
from overhand_messages.controls import Mouse
from overhand_messages.game import Game, RoundResult
from overhand_messages.gestures import Action, Seats
from overhand_messages.simulation import PlayHelp
from overhand_messages.table import Table

TYPES = {
    "table": Table,
    "mouse": Mouse,
    "play_help": PlayHelp,
    "seats": Seats,
    "game": Game,
    "rounds": RoundResult,
    "actions": Action,
}
SEAT = 2


class Onlooker:
    def __init__(self, member):
        self._member, self.seen = member, {topic: [] for topic in TYPES}

    def sees(self, topic, condition=lambda message: True, within_s=60):
        """Wait until the latest message of a topic meets a condition, and return it."""
        deadline_s = time.monotonic() + within_s
        while time.monotonic() < deadline_s:
            for packet in self._member.poll(0.1):
                self.seen[packet.topic].append(Decoder(TYPES[packet.topic])(packet))
            if self.seen[topic] and condition(self.seen[topic][-1]):
                return self.seen[topic][-1]
        return None


@contextmanager
def live_demo(display):
    options = "--seed 3 --duration 300 --set depth.players=0 --set projector.width=640 --set projector.height=360"
    command = [sys.executable, "-m", "overhand", "launch", "demo", *options.split()]
    with subprocess.Popen(command, env=os.environ | {"DISPLAY": display}) as launcher:
        try:
            while launcher.poll() is None:
                try:
                    describe_run(None)
                    break
                except UserError:
                    time.sleep(0.3)
            with guest(None, "onlooker", subscribes=list(TYPES)) as member:
                member.join()
                yield Onlooker(member)
        finally:
            launcher.terminate()


@pytest.mark.skipif(not shutil.which("xdotool"), reason="xdotool is not installed")
def test_a_round_is_played_with_mouse_and_keyboard(display):
    def xdotool(*words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=os.environ | {"DISPLAY": display}, check=True, capture_output=True).stdout

    def point_at(pixel):
        onlooker.seen["mouse"].clear()
        xdotool("mousemove", "--window", window, *np.round(pixel).astype(int))
        return onlooker.sees("mouse").table_mm

    def my(message):
        return message.seats[SEAT - 1]

    with live_demo(display) as onlooker:
        seat_mm = my(onlooker.sees("table")).position_mm
        assert onlooker.sees("play_help").seat is None
        window = int(xdotool("search", "--sync", "--name", "overhand").split()[0])
        pixels = np.array([(200, 100), (440, 100), (320, 260)])
        to_pixel = np.linalg.solve([(*point_at(pixel), 1) for pixel in pixels], pixels)
        point_at((*seat_mm, 1) @ to_pixel)
        xdotool("click", 1)
        assert onlooker.sees("play_help", lambda shown: shown.seat == SEAT)

        assert onlooker.sees("seats", lambda seats: (my(seats).choosing or 100) < 100)
        xdotool("click", "--repeat", 20, "--delay", 40, 4)  # the wheel, all the way up
        assert onlooker.sees("seats", lambda seats: my(seats).choosing == 100)
        for _ in range(5):  # as a person would, if a busy machine dropped the frames
            onlooker.sees("seats", lambda seats: False, within_s=1)
            xdotool("mousedown", 1)
            placed = onlooker.sees("actions", within_s=5)
            xdotool("mouseup", 1)
            if placed:
                break
        assert onlooker.sees("game", lambda game: "stand" in my(game).legal)
        for _ in range(4):
            xdotool("key", "s")
            if onlooker.sees("actions", lambda action: action.action == "stand", within_s=5):
                break
        (result,) = onlooker.sees("rounds").seats

    assert [(action.seat, action.action) for action in onlooker.seen["actions"]] == [(SEAT, "bet"), (SEAT, "stand")]
    assert (result.seat, result.staked, result.bankroll) == (SEAT, 100, 1000 + result.net)
