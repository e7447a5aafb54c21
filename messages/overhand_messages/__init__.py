"""What travels between nodes, a module per subject. The table's main types can be imported from here."""

from overhand_messages.controls import Key, Mouse
from overhand_messages.depth import Camera, Depth
from overhand_messages.gestures import Action, Seats
from overhand_messages.hands import Hand, Hands, Tip
from overhand_messages.table import Seat, Table

__all__ = ["Action", "Camera", "Depth", "Hand", "Hands", "Key", "Mouse", "Seat", "Seats", "Table", "Tip"]
