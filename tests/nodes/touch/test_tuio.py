"""python-tuio, an independent client, receives what the node sends over loopback."""

import socket

import pytest
from msgspec.structs import replace
from pythonosc.osc_bundle import OscBundle
from pythontuio import TuioClient, TuioListener

from overhand.node import Context
from overhand.testing import Bench
from overhand_calibration import homography
from overhand_messages import Hands
from overhand_messages.hands import Touch
from overhand_nodes.simulator.scene import Scene
from overhand_nodes.touch.tuio import Tuio


class Program(TuioListener):
    """A multi-touch program, behind a network that can lose packets."""

    def __init__(self, inbox):
        self.inbox, self.port, self.events = inbox, inbox.getsockname()[1], []
        self.client = TuioClient(("127.0.0.1", self.port))
        self.client.add_listener(self)

    def packets(self):
        self.inbox.settimeout(5)
        packets = [self.inbox.recv(65536)]
        self.inbox.settimeout(0.02)
        try:
            while True:
                packets.append(self.inbox.recv(65536))
        except TimeoutError:
            return packets

    def receive(self):
        for packet in self.packets():
            self.client.call_handlers_for_packet(packet, ("127.0.0.1", 0))
        return self.client.cursors

    def add_tuio_cursor(self, cursor):
        self.events.append(("add", cursor.session_id))

    def remove_tuio_cursor(self, cursor):
        self.events.append(("remove", cursor.session_id))


@pytest.fixture
def program():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as inbox:
        inbox.bind(("127.0.0.1", 0))
        yield Program(inbox)


@pytest.fixture(scope="module")
def table():
    return Scene().true_table()


@pytest.fixture
def tuio(bench, program, table):
    tuio = bench(Tuio, port=program.port)
    tuio.send("table", table)
    return tuio


def touching(*touches):
    return Hands([], [Touch(id, phase, at_mm, (0, 0), 0, None) for id, phase, at_mm in touches])


def test_the_default_is_the_standard_port_of_this_machine():
    assert (Tuio.host, Tuio.port) == ("127.0.0.1", 3333)


def test_touches_arrive_with_the_origin_at_the_far_left(tuio, program):
    tuio.send("hands", touching((7, "down", (-375, 225)), (8, "down", (0, -450)), (9, "down", (900, 0))), at_s=0.1)
    assert [cursor.position for cursor in program.receive()] == [pytest.approx((0.25, 0.25)), pytest.approx((0.5, 1))]
    tuio.send("hands", touching((7, "move", (-300, 225)), (8, "up", (0, -450))), at_s=0.2)
    (cursor,) = program.receive()
    assert (*cursor.velocity, cursor.motion_acceleration) == pytest.approx((0.5, 0, 5), abs=1e-4)
    assert program.events == [("add", 1), ("add", 2), ("remove", 2)]


def test_a_calibrated_touch_lands_under_the_finger(tuio, program, table):
    mirrored = homography.fit([(500, 300), (-500, 300), (-500, -300), (500, -300)], homography.PICTURE_CORNERS)
    tuio.send("table", replace(table, projection=mirrored.ravel().tolist()))
    tuio.send("hands", touching((1, "down", (250, 0))))
    assert program.receive()[0].position == pytest.approx((0.25, 0.5))


def test_a_bundle_is_laid_out_as_the_specification_says(tuio, program):
    program.packets()
    tuio.send("hands", touching((1, "down", (0, 0))))
    messages = list(OscBundle(program.packets()[0]))
    assert {message.address for message in messages} == {"/tuio/2Dcur"}
    assert [message.params[0] for message in messages] == ["source", "alive", "set", "fseq"]
    assert b",sifffff\0" in messages[2].dgram


def test_no_cursor_sticks_when_the_last_packet_is_lost(tuio, program):
    tuio.send("hands", touching((1, "down", (0, 0))))
    assert program.receive()
    tuio.send("hands", touching((1, "up", (0, 0))))
    program.packets()
    tuio.advance(0.15)
    assert not program.receive()
    assert program.events == [("add", 1), ("remove", 1)]


def test_no_cursor_sticks_when_the_camera_stops(tuio, program):
    tuio.send("hands", touching((1, "down", (0, 0))))
    assert program.receive()
    tuio.advance(1)
    assert not program.receive()


def test_no_cursor_sticks_when_the_run_ends(program, table, tmp_path):
    with Bench.of_node(Tuio, Context(0, tmp_path), port=program.port) as tuio:
        tuio.send("table", table)
        tuio.send("hands", touching((1, "down", (0, 0))))
        assert program.receive()
    assert not program.receive()


def test_touches_on_the_set_up_screen_reach_no_program(tuio, program, table):
    tuio.send("table", replace(table, in_setup=True))
    tuio.send("hands", touching((1, "down", (0, 0))))
    assert not program.receive()
