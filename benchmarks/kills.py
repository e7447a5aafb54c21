"""Kill a live game at random moments, and check each bankroll against the rounds that were announced."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import yaml

from overhand import Node, Output, Role, every
from overhand.codec import Decoder
from overhand.live.guest import describe_run
from overhand.live.protocol import NodeStatus
from overhand.recording.reader import Recording
from overhand_messages.game import Game, RoundResult
from overhand_messages.gestures import Action, Seats, SeatState
from overhand_nodes.blackjack.ledger import Ledger

START = 100_000
#: The launcher gives up on a node that fails five times in quick succession.
KILLS_PER_LAUNCH = 4
PATIENCE_S = 90


class Players(Node):
    """Stand in for camera, vision and gestures: three players who take any legal action at once."""

    role = Role.DEVICE  # and not a simulator, so that the run keeps a real ledger
    actions: Output[Action]
    seats: Output[Seats]

    def setup(self) -> None:
        self._game = Game()

    def on_game(self, message: Game) -> None:
        self._game = message

    @every(hz=200)
    def frame(self) -> None:
        for seat in self._game.seats:
            if seat.legal:
                action = seat.legal[self.rng.integers(len(seat.legal))]
                self.actions.send(Action(seat.number, action, int(self.rng.integers(10, 101))))
        self.seats.send(Seats([SeatState(number, present=True) for number in (1, 2, 3)]))


@contextmanager
def live_table(folder: Path, recording: Path) -> Iterator[str]:
    """A table that plays flat out, with `folder` as its home. Yields the run's name."""
    params = {"card_s": 0, "settle_s": 0, "results_s": 0, "betting_s": 0.1, "starting_bankroll": START}
    nodes = {"gesture": {"use": f"{Path(__file__).absolute()}:Players"}, "game": {"use": "blackjack", "params": params}}
    (folder / "graph.yaml").write_text(yaml.safe_dump({"nodes": nodes}))
    name = f"kills-{os.getpid()}"
    command = [sys.executable, "-m", "overhand", "launch", "graph.yaml", "--name", name, "--duration", "600"]
    environment = os.environ | {"OVERHAND_HOME": str(folder)}
    with (folder / "log.txt").open("w") as log:
        launcher = subprocess.Popen(
            [*command, "--record", str(recording)], cwd=folder, env=environment, stdout=log, stderr=log
        )
    try:
        while "is running" not in (said := (folder / "log.txt").read_text()):
            if launcher.poll() is not None:
                raise RuntimeError(said)
            time.sleep(0.1)
        wait_for_game(name, lambda game: True)
        yield name
    finally:
        launcher.terminate()
        launcher.wait(PATIENCE_S)


def wait_for_game(name: str, condition: Callable[[NodeStatus], bool]) -> NodeStatus:
    deadline_s = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline_s:
        game = next(node for node in describe_run(name).nodes if node.name == "game")
        if game.state == "running" and game.stats.last_ns > 0 and condition(game):
            return game
        time.sleep(0.1)
    raise TimeoutError("the game did not come up")


def recorded(path: Path, topic: str, kind: type) -> list:
    with Recording(path) as recording:
        decode = Decoder(kind)
        return [decode(message.packet()) for message in recording.messages([topic])]


def kill_repeatedly(folder: Path, kills: int, rng: random.Random) -> dict:
    announced: list[RoundResult] = []
    interrupted = 0
    for done in range(0, kills, KILLS_PER_LAUNCH):
        recording = folder / f"{done}.mcap"
        with live_table(folder, recording) as name:
            game = wait_for_game(name, lambda game: True)
            for _ in range(min(KILLS_PER_LAUNCH, kills - done)):
                time.sleep(rng.uniform(0, 0.5))
                psutil.Process(game.pid).kill()
                game = wait_for_game(name, lambda new, pid=game.pid: new.pid != pid)
        announced += recorded(recording, "rounds", RoundResult)
        interrupted += (folder / "log.txt").read_text().count("stakes go back")
    # The baseline is kept outside the game: each player's start, plus what the recorder heard of their rounds.
    nets: Counter[int] = Counter()
    for result in announced:
        nets.update({seat.player: seat.net for seat in result.seats})
    with closing(Ledger(folder / "ledger.sqlite")) as ledger:
        players, settled = ledger.players(), ledger.last_round
    numbers = Counter(result.round for result in announced)
    return {
        "kills": kills,
        "kills_with_stakes_on_the_table": interrupted,
        "rounds_settled": settled,
        "rounds_not_announced_exactly_once": sum(numbers[number] != 1 for number in {*range(1, settled + 1), *numbers}),
        "players": len(players),
        "wrong_bankrolls": sum(player.bankroll != START + nets[player.id] for player in players),
    }


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=12)
    with tempfile.TemporaryDirectory() as folder:
        return kill_repeatedly(Path(folder), parser.parse_args(arguments).kills, random.Random())
