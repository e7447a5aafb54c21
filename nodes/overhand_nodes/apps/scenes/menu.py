"""Three cubes that carry the choices."""

from dataclasses import dataclass
from typing import Any, ClassVar

from msgspec.structs import replace

from overhand_messages.scene import Caption, Colour, Item, Row, Scene, Sign, State
from overhand_messages.sound import Sound
from overhand_nodes.apps.app import DIRECTIONS, App, Session, find_apps, hints
from overhand_nodes.apps.stage import Stage

CUBE_MM, PITCH_MM, FLOOR_MM = 260.0, 440.0, -200.0
ON_OFF = {True: "On", False: "Off"}


@dataclass(frozen=True)
class Choice:
    """It leads to a scene, to further choices, or to a setting's next value."""

    title: str
    summary: str
    icon: str = ""
    colour: Colour = (0.22, 0.25, 0.32)
    scene: str = ""
    choices: tuple["Choice", ...] = ()
    setting: str = ""
    values: dict[Any, str] | None = None


def _setting(name: str, title: str, summary: str, values: dict[Any, str] = ON_OFF) -> Choice:
    return Choice(title, summary, setting=name, values=values)


_GLOVE = (
    _setting("rotation", "Rotation", "How the scene's hand turns", {"off": "Off", "roll": "Roll", "all": "All"}),
    _setting("delta_filter", "Delta filter", "Keeps a glitch from flinging the pieces"),
)
_GRAPHICS = (
    _setting("shadows", "Shadows", "Cast by the hand and everything else"),
    _setting("reflections", "Reflections", "In the chessboard and the floors"),
)
_SOUND = (
    _setting("sound", "Sound", "Notes, effects and spoken prompts"),
    _setting(
        "volume", "Volume", "Rises a step at a time, then starts again", {n / 5: f"{20 * n}%" for n in range(1, 6)}
    ),
)
_SETTINGS = (
    Choice("Glove", "Rotation and the delta filter", "hand", (0.75, 0.4, 0.26), choices=_GLOVE),
    Choice("Graphics", "Shadows and reflections", "sun", (0.76, 0.58, 0.16), choices=_GRAPHICS),
    Choice("Sound", "Muting and volume", "speaker", (0.45, 0.36, 0.74), choices=_SOUND),
)


class Menu(App):
    name, title = "menu", "overhand"
    keys: ClassVar = App.keys | {"up": "up", "down": "down", "backspace": "pull"}

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        apps = {name: Choice(app.title, app.summary, app.icon, app.colour, name) for name, app in find_apps().items()}
        scenes = tuple(choice for name, choice in apps.items() if name not in ("menu", "tutorial"))
        top = (
            apps["tutorial"],
            Choice("Scenes", "Play, read and look at pictures", "cubes", (0.16, 0.47, 0.82), choices=scenes),
            Choice("Settings", "The glove, graphics and sound", "gear", (0.42, 0.47, 0.56), choices=_SETTINGS),
        )
        self._trail = [(Choice(self.title, "", choices=top), 1)]  # each open page, and what is chosen on it

    def act(self, action: str) -> None:
        page, number = self._trail[-1]
        chosen = page.choices[number]
        if direction := DIRECTIONS.get(action) or ({"up": -1, "down": 1}.get(action) if chosen.setting else None):
            if 0 <= number + direction < len(page.choices):
                self._trail[-1] = page, number + direction
                self.session.play(Sound(effect="tick"))
            else:
                self.spring_back(direction)
        elif action == "point":
            self._select(chosen)
        elif action in ("pull", "b") and len(self._trail) > 1:
            self._trail.pop()
            self.session.begin_transition()

    def _select(self, choice: Choice) -> None:
        self.session.play(Sound(effect="select"))
        if choice.scene:
            self.session.scene = choice.scene
        elif choice.values:
            values, now = list(choice.values), getattr(self.session.settings, choice.setting)
            following = values[(values.index(now) + 1) % len(values)] if now in values else values[0]
            self.session.settings = replace(self.session.settings, **{choice.setting: following})
        else:
            self._trail.append((choice, 0))
            self.session.begin_transition()

    def show(self, stage: Stage) -> Scene:
        page, number = self._trail[-1]
        chosen = page.choices[number]
        stage.place("floor", Item("floor", (0, 0, FLOOR_MM)))
        (self._place_rows if chosen.setting else self._place_cubes)(stage, page, number)
        action = "change" if chosen.setting else "select"
        controls = "Left, right: choose (arrows)", f"Point: {action} (Enter)", "Pull or button B: back (Esc)"
        captions = [
            Caption("  ›  ".join(page.title for page, _ in self._trail[1:]) or self.title, (0.5, 0.1), "title"),
            Caption(chosen.summary, (0.5, 0.175)),
            hints(*controls[: 3 if len(self._trail) > 1 else 2]),
        ]
        if len(page.choices) > 3:
            captions.append(Caption(f"{number + 1} of {len(page.choices)}", (0.5, 0.87), "hint"))
        state: State = {"page": page.title, "choice": chosen.title}
        return Scene(self.name, state, captions=captions, eye_mm=(0, -1480, 200), target_mm=(0, 0, -20))

    def _place_cubes(self, stage: Stage, page: Choice, number: int) -> None:
        """Three at a time. Those of a longer page wait, shrunk to nothing, on either side."""
        middle = max(min(number, len(page.choices) - 2), 1)
        for index, choice in enumerate(page.choices):
            slot, is_chosen = index - middle, index == number
            if abs(slot) <= 1:
                x = slot * PITCH_MM * (0.92 if is_chosen else 1.05) - 110 * self.overshoot
                position = (x, -110, 0) if is_chosen else (x, 90, FLOOR_MM + CUBE_MM * 0.45)
                cube = _cube(choice, position, -14 * slot + 14, is_chosen)
                hidden = replace(cube, position_mm=(1.6 * x, 500, 60), turn_deg=(0, 0, 150), scale=0)
                stage.place((page.title, choice.title), cube, hidden, glide_s=0.55)

    def _place_rows(self, stage: Stage, page: Choice, number: int) -> None:
        cube = _cube(page, (-420, -60, 0), 26, is_chosen=True)
        stage.place((self._trail[-2][0].title, page.title), cube, replace(cube, scale=0))
        for index, choice in enumerate(page.choices):
            value, is_chosen = getattr(self.session.settings, choice.setting), index == number
            picture = Row(choice.title, (choice.values or {}).get(value) or f"{value:.0%}")
            position = (210, -110 if is_chosen else -30, 90 - 165 * index - 40 * self.overshoot)
            colour = page.colour if is_chosen else choice.colour
            row = Item("block", position, (650, 50, 130), (0, 0, -6), colour=colour, picture=picture)
            stage.place(choice.setting, row, replace(row, position_mm=(700, 300, 0), turn_deg=(-120, 0, 0), scale=0))


def _cube(choice: Choice, position: tuple[float, float, float], yaw_deg: float, is_chosen: bool) -> Item:
    red, green, blue = (channel if is_chosen else 0.45 * channel + 0.1 for channel in choice.colour)
    sign, scale = Sign(choice.icon, choice.title), 1.12 if is_chosen else 0.9
    return Item("block", position, (CUBE_MM,) * 3, (0, 0, yaw_deg), scale, (red, green, blue), picture=sign)
