"""A host and a main machine, each in a network namespace that the test makes."""

import os
import random
import secrets
import select
import shutil
import struct
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import ExitStack

import pytest

from overhand import Delivery, home
from overhand.live.guest import describe_run
from overhand.recording.format import Stored
from overhand.remote.keys import Keys
from overhand.remote.stream import Incoming, Outgoing
from tests.running import Launched, fields, wait_for

DELAY_S = 0.03
RIG = """\
include: chain.yaml
hosts: {{kinect: '{address}:7447'}}
nodes:
  camera: {{host: kinect, params: {{rows: 424}}}}
  sum: {{host: kinect}}
  watch: {{use: toys.py:Watch}}
"""


class Network:
    """Two namespaces joined through this process, which delays every packet and can drop them all."""

    def __init__(self, stack):
        import fcntl

        self.is_cut, self.bytes_carried, self._is_closed = False, 0, False
        self.names = [f"oh{secrets.token_hex(3)}{end}" for end in "mh"]
        self._tunnels = []
        for number, name in enumerate(self.names, 1):
            if subprocess.run(["ip", "netns", "add", name], capture_output=True).returncode:
                pytest.skip("network namespaces cannot be made here")
            stack.callback(subprocess.run, ["ip", "netns", "delete", name])
            self._tunnels.append(tunnel := os.open("/dev/net/tun", os.O_RDWR))
            stack.callback(os.close, tunnel)
            fcntl.ioctl(tunnel, 0x400454CA, struct.pack("16sH", name.encode(), 0x1001))  # TUNSETIFF, raw IP packets
            for command in (
                f"link set {name} netns {name}",
                f"-n {name} address add 10.77.0.{number}/24 dev {name}",
                f"-n {name} link set {name} mtu 30000 up",
            ):
                subprocess.run(["ip", *command.split()], check=True)
        carrier = threading.Thread(target=self._carry)
        carrier.start()
        stack.callback(carrier.join)
        stack.callback(setattr, self, "_is_closed", True)

    def _carry(self):
        under_way = deque()
        while not self._is_closed:
            wait_s = max(under_way[0][0] - time.monotonic(), 0) if under_way else 0.1
            for tunnel in select.select(self._tunnels, [], [], wait_s)[0]:
                packet = os.read(tunnel, 65536)
                if not self.is_cut:
                    self.bytes_carried += len(packet)
                    under_way.append((time.monotonic() + DELAY_S, sum(self._tunnels) - tunnel, packet))
            while under_way and under_way[0][0] <= time.monotonic():
                os.write(*under_way.popleft()[1:])

    def on(self, side):
        """The host also gets a clock of its own, a day ahead."""
        return ["ip", "netns", "exec", self.names[side], *(["unshare", "--time", "--monotonic", "86400"] * side)]


@pytest.fixture
def network():
    if sys.platform != "linux" or os.geteuid() or not shutil.which("ip") or not os.access("/dev/net/tun", os.W_OK):
        pytest.skip("network namespaces need Linux, root, /dev/net/tun and iproute2")
    with ExitStack() as stack:
        yield Network(stack)


def test_a_graph_spans_two_machines_through_delay_a_partition_and_a_wrong_key(overhand, network, tmp_path):
    (tmp_path / "rig.yaml").write_text(RIG.format(address="10.77.0.2"))
    (tmp_path / "other.yaml").write_text("include: rig.yaml")
    overhand("keys", "rig.yaml")
    overhand("keys", "other.yaml")
    assert (tmp_path / "rig.main.key").stat().st_mode & 0o077 == 0
    # The stranger knows the host's public key, but is not on its allow-list.
    right, wrong = (home.load(tmp_path / f"{name}.main.key", Keys, 1) for name in ("rig", "other"))
    home.save(tmp_path / "other.main.key", Keys(wrong.public, wrong.secret, right.peers), 1)

    with ExitStack() as stack:
        host = Launched(tmp_path, "rig.yaml", "--host", "kinect", name="host", prefix=network.on(1))
        stranger = Launched(tmp_path, "other.yaml", name="stranger", prefix=network.on(0))
        stack.push(host), stack.push(stranger)
        wait_for(
            lambda: "waiting for" in host.output and "waiting for" in stranger.output and network.bytes_carried > 1200
        )
        time.sleep(1)
        assert "is up" not in host.output + stranger.output
        stranger.__exit__(None)

        with Launched(tmp_path, "rig.yaml", "--record", "run.mcap", name="main", prefix=network.on(0)) as main:
            main.wait_for_more("watch", "seen", 30)
            assert list(main.nodes) == ["scale", "watch"] and list(host.nodes) == ["camera", "sum"]
            assert main.nodes["watch"].stats.latency_ms > DELAY_S * 1000 * 0.5
            clocks = [describe_run(name).clock.zero_ns for name in ("main", "host")]
            assert abs(clocks[1] - clocks[0] - 86400e9) < DELAY_S * 1e9 / 2
            network.is_cut = True
            wait_for(lambda: "is broken" in main.output)
            time.sleep(2.5)  # long enough for the connection itself to be given up
            network.is_cut = False
            main.wait_for_more("watch", "seen", 60)
            frames = main.nodes["watch"].stats.received["frames"]
            assert main.nodes["watch"].stats.drops["frames"] > 30
            assert network.bytes_carried < frames * 424 * 512 * 2 / 5
        wait_for(lambda: host.output.count("waiting for") == 2)  # ready for the next launch

    numbers = [each["number"] for each in fields(tmp_path / "run.mcap", "scaled")]
    totals = [each["total"] for each in fields(tmp_path / "run.mcap", "total")]
    assert numbers == list(range(len(numbers))) and len(numbers) > 200
    assert totals == list(range(1, len(totals) + 1)) and len(totals) > 190  # there and back again
    assert "setting is 7" in main.output


def test_mistakes_in_placing_nodes(overhand, tmp_path):
    (tmp_path / "rig.yaml").write_text(RIG.format(address="127.0.0.1"))
    assert "overhand keys rig.yaml" in overhand("launch", "rig.yaml", status=2).stderr
    assert "did you mean 'kinect'" in overhand("launch", "rig.yaml", "--host", "kinnect", status=2).stderr
    overhand("launch", "rig.yaml", "--lockstep", "--duration", 0.1)  # one process needs no keys
    (tmp_path / "rig.yaml").write_text(RIG.format(address="somewhere"))
    assert "rig.yaml:2" in overhand("check", "rig.yaml", status=2).stderr


@pytest.mark.parametrize("seed", range(20))
def test_ordered_messages_cross_a_lossy_link_once_and_in_order(seed):
    chance, outgoing, incoming, arrived = random.Random(seed), Outgoing(), Incoming(), []
    for step in range(300):
        if step < 200:
            outgoing.add(Stored("a", step, 0, 0, b"x"), Delivery.EVERY)
        for number, message in outgoing.due():
            if (step > 250 or chance.random() > 0.2) and incoming.accept(number):
                arrived.append(message.seq)
        if chance.random() < 0.3:
            outgoing.confirm(incoming.ordered, incoming.newest)
            outgoing.repeat()
    assert arrived == list(range(200))
