"""What the speaker is asked to play."""

from overhand import Message


class Sound(Message):
    """Effects and notes mix freely; spoken prompts wait their turn."""

    always_optional = True
    effect: str = ""  # a bundled sound's name
    speech: list[str] = []  # bundled prompts' names, spoken one after another
    note: int | None = None  # a piano note, by MIDI number
    gain: float = 1.0


class Volume(Message):
    always_optional = True
    level: float  # 0 to 1
    muted: bool = False
