"""The TUIO node."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from overhand import Node, Role, every
from overhand.errors import UserError
from overhand_calibration import homography
from overhand_messages import Hands, Table
from overhand_messages.units import Vec2
from overhand_nodes.touch.placement import table_to_picture

if TYPE_CHECKING:
    from pythonosc.osc_bundle import OscBundle

_SILENCE_S = 0.5  # without a frame for this long, nobody knows that a finger is still down
_FAREWELLS = 3


class Tuio(Node):
    """Send touches to multi-touch programs as TUIO 1.1 cursors, over UDP."""

    role = Role.OUTPUT

    host: str = "127.0.0.1"  # of the program that listens
    port: Annotated[int, Meta(ge=1, le=65535)] = 3333  # its UDP port

    def setup(self) -> None:
        from pythonosc.udp_client import UDPClient

        from overhand_nodes.touch.cursors import Cursors

        try:
            self._client = UDPClient(self.host, self.port)
        except (OSError, UnicodeError) as error:
            raise UserError(f"TUIO cannot be sent to {self.host!r}: {error}") from None
        self._cursors = Cursors()
        self._table: Table | None = None
        self._heard_s, self._has_failed = 0.0, False
        self.log.info("Sending TUIO to %s, UDP port %d.", self.host, self.port)

    def teardown(self) -> None:
        for _ in range(_FAREWELLS):
            self._send(self._cursors.update({}, self._heard_s))
        self._client.close()

    def on_table(self, message: Table) -> None:
        self._table, self._to_picture = message, table_to_picture(message)

    def on_hands(self, message: Hands) -> None:
        self._heard_s = self.origin_ns / 1e9
        positions: dict[int, Vec2] = {}
        if self._table and not self._table.in_setup:
            for touch in message.touches:
                x, y = homography.apply(self._to_picture, touch.position_mm).tolist()
                if touch.phase != "up" and 0 <= x <= 1 and 0 <= y <= 1:
                    positions[touch.id] = (x, y)
        if positions or self._cursors:
            self._send(self._cursors.update(positions, self._heard_s))

    @every(hz=10)
    def keep_alive(self) -> None:
        """Repeat the state, so that a lost last packet leaves no cursor stuck."""
        now_s = self.origin_ns / 1e9
        is_stuck = self._cursors and now_s - self._heard_s > _SILENCE_S
        self._send(self._cursors.update({}, now_s) if is_stuck else self._cursors.repeat())

    def _send(self, bundle: OscBundle) -> None:
        try:
            self._client.send(bundle)
        except OSError as error:
            if not self._has_failed:
                self.log.warning("TUIO could not be sent, and will be tried again: %s", error)
            self._has_failed = True
