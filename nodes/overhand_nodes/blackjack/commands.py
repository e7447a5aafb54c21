"""`overhand table`: commands for whoever runs the table."""

import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from overhand.cli.options import Force, Name, print_table
from overhand.errors import Fatal, UserError

if TYPE_CHECKING:
    from overhand_messages.game import RoundResult
    from overhand_nodes.blackjack.ledger import Ledger

ANSWER_S = 10.0
SeatNumber = Annotated[int, Argument(metavar="SEAT", min=1, max=99, help="Seat 1 is the players' far right.")]
LedgerName = Annotated[str | None, Option("--ledger", help="The game's `ledger` parameter, if it was set.")]

table = Typer(help="Run the blackjack table: pause it, look after its players, and read its history.")


@table.command()
def status(name: Name = None) -> None:
    """Show who sits at a running table, and what they hold."""
    from overhand.live.guest import latest
    from overhand_messages.game import Game
    from overhand_nodes.blackjack import money
    from overhand_nodes.blackjack.commentary import describe
    from overhand_nodes.blackjack.engine import staked

    _require_table(name)
    if (game := latest(name, "game", Game, ANSWER_S)) is None:
        raise Fatal("the game does not answer")
    print(f"round {game.round}: {game.phase}{', paused' * game.paused}")
    rows: list[list[object]] = []
    for seat in game.seats:
        at_stake = money.total(staked(hand) for hand in seat.hands if hand.stakes_at == "felt")
        cards = " / ".join(describe(hand) for hand in seat.hands if hand.cards)
        details = [seat.player, seat.name, money.text(seat.bankroll), money.text(at_stake), cards]
        rows.append([seat.number, *(["-"] * 4 + [""] if seat.player is None else details)])
    print_table(["SEAT", "PLAYER", "NAME", "BANKROLL", "STAKED", "CARDS"], rows)


@table.command()
def pause(name: Name = None) -> None:
    """Stop the dealing and the countdowns."""
    _send(name, command="pause")


@table.command()
def resume(name: Name = None) -> None:
    """Carry on after a pause."""
    _send(name, command="resume")


@table.command("name")
def rename(seat: SeatNumber, words: Annotated[list[str], Argument(metavar="NAME")], name: Name = None) -> None:
    """Name the player at a seat."""
    # Bytes that the terminal's encoding cannot explain become a plain mark, since a message holds only UTF-8.
    _send(name, command="name", seat=seat, name=" ".join(words).encode(errors="replace").decode())


@table.command()
def move(seat: SeatNumber, to: Annotated[int, Argument(metavar="TO", min=1, max=99)], name: Name = None) -> None:
    """Move a player and their bankroll to another seat. If it is taken, the two change places."""
    _send(name, command="move", seat=seat, to_seat=to)


@table.command()
def reset(seat: SeatNumber, amount: Annotated[float | None, Argument()] = None, name: Name = None) -> None:
    """Set a seat's bankroll to an amount, by default a new player's."""
    _send(name, command="reset", seat=seat, amount=amount)


@table.command()
def leave(seat: SeatNumber, name: Name = None) -> None:
    """Free a seat now. The ledger keeps its player."""
    _send(name, command="leave", seat=seat)


@table.command("seat")
def bring_back(
    seat: SeatNumber,
    player: Annotated[int, Argument(metavar="PLAYER", min=1, max=2**53, help="A number from `table players`.")],
    name: Name = None,
) -> None:
    """Give an empty seat to a player who left, with the bankroll that they left with."""
    _send(name, command="seat", seat=seat, player=player)


@table.command()
def players(ledger: LedgerName = None) -> None:
    """List everybody in the ledger."""
    from overhand_nodes.blackjack import money

    with closing(_open_ledger(ledger)) as book:
        rows: list[list[object]] = [[p.id, p.name, p.seat or "-", money.text(p.bankroll)] for p in book.players()]
    print_table(["PLAYER", "NAME", "SEAT", "BANKROLL"], rows)


@table.command()
def history(
    recording: Annotated[Path | None, Argument(metavar="[FILE]", help="A recording, in place of the ledger.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="CSV", help="A file for a spreadsheet.")] = None,
    ledger: LedgerName = None,
    force: Force = False,
) -> None:
    """Print every settled round as CSV, a row for each seat that played."""
    import shutil
    import tempfile

    from overhand.recording.writer import check_target
    from overhand_nodes.blackjack.history import write_csv

    if output:
        check_target(output, force, [path for path in (recording, _ledger_file(ledger)) if path and path.exists()])
    rounds = _recorded_rounds(recording) if recording else _booked_rounds(ledger)
    # A draft comes first, so that a source that turns out to be unreadable leaves no half of a file behind.
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as draft:
        write_csv(rounds, draft)
        draft.seek(0)
        if output is None:
            shutil.copyfileobj(draft, sys.stdout)
            return
        try:
            with output.open("w", encoding="utf-8-sig") as file:  # the mark tells Excel that this is UTF-8
                shutil.copyfileobj(draft, file)
        except OSError as error:
            raise UserError(f"cannot write {output}: {error.strerror}") from None


def _require_table(name: str | None) -> None:
    from overhand.live.guest import describe_run

    if "table_replies" not in describe_run(name).topics:
        raise UserError("that graph has no blackjack game")


def _send(name: str | None, /, **fields: Any) -> None:
    from overhand.codec import Decoder
    from overhand.live.guest import guest, publish
    from overhand_messages.game import TableCommand, TableReply

    _require_table(name)
    command, decode = TableCommand(id=secrets.randbits(31), **fields), Decoder(TableReply)
    with guest(name, "operator", subscribes=["table_replies"]) as member:
        member.join()
        publish(name, "table_commands", command)
        deadline_s = time.monotonic() + ANSWER_S
        while member.is_running and time.monotonic() < deadline_s:
            if reply := next((each for each in map(decode, member.poll(0.2)) if each.id == command.id), None):
                if not reply.done:
                    raise UserError(reply.text)
                print(reply.text)
                return
    raise Fatal("the game does not answer; see `overhand ps`")


def _ledger_file(name: str | None) -> Path:
    from overhand.home import user_home
    from overhand_nodes.blackjack.ledger import DEFAULT_NAME, ledger_path

    return ledger_path(user_home(), name or DEFAULT_NAME)


def _open_ledger(name: str | None) -> "Ledger":
    from overhand_nodes.blackjack.ledger import Ledger

    if not (path := _ledger_file(name)).exists():
        raise UserError(f"there is no ledger at {path}. A real table starts one; demos and replays keep none.")
    return Ledger(path)


def _booked_rounds(name: str | None) -> Iterator[tuple[str, "RoundResult"]]:
    with closing(_open_ledger(name)) as ledger:
        yield from ledger.rounds()


def _recorded_rounds(path: Path) -> Iterator[tuple[str, "RoundResult"]]:
    from overhand.codec import Decoder
    from overhand.recording.reader import Recording
    from overhand_messages.game import RoundResult

    decode = Decoder(RoundResult)
    with Recording(path) as recording:
        if "rounds" not in recording.topics:
            raise UserError(f"{path} holds no topic 'rounds'")
        for message in recording.messages(["rounds"]):
            yield f"{message.origin_ns / 1e9:.1f}", decode(message.packet())
