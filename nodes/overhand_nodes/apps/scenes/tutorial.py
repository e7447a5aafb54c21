"""Teaches left, right and point, one at a time."""

from typing import NamedTuple

from msgspec.structs import replace

from overhand_messages.scene import Caption, Item, Scene, Sign, State
from overhand_messages.sound import Sound
from overhand_nodes.apps.app import DIRECTIONS, App, hints
from overhand_nodes.apps.pointer import BENDS
from overhand_nodes.apps.stage import Stage

PRAISE_S, DEMONSTRATION_S = 1.6, 2.4


class Lesson(NamedTuple):
    cube: str
    gesture: str
    words: str


LESSONS = (
    Lesson("A", "left", "Move your hand to the left, then back to the middle"),
    Lesson("B", "right", "Now move your hand to the right, then back to the middle"),
    Lesson("C", "point", "Now point: keep your index finger straight, and bend the others"),
)


def _spoken(*prompts: str) -> Sound:
    return Sound(speech=[f"overhand_nodes.apps:tutorial_{prompt}" for prompt in prompts])


class Tutorial(App):
    name, title, summary = "tutorial", "Tutorial", "Learn the three gestures that work the menu"
    icon, colour = "cap", (0.13, 0.6, 0.45)

    def enter(self) -> None:
        self._learnt = 0
        self._praise_until_s: float | None = None
        self._instruct("welcome")

    def act(self, action: str) -> None:
        if action == "c":
            self._instruct()
        elif self._lesson and action == self._lesson.gesture:
            self._learnt += 1
            self._praise_until_s = self.session.now_s + PRAISE_S
            self.session.play(_spoken("good"))
        else:
            super().act(action)

    def advance(self) -> None:
        if self._praise_until_s is not None and self.session.now_s >= self._praise_until_s:
            self._instruct()

    @property
    def _lesson(self) -> Lesson | None:
        """The one that is unlocked, and not yet learnt."""
        return LESSONS[self._learnt] if self._learnt < len(LESSONS) and self._praise_until_s is None else None

    def _instruct(self, *first: str) -> None:
        self._praise_until_s, self._began_s = None, self.session.now_s
        self.session.play(_spoken(*first, self._lesson.gesture if self._lesson else "finished"))

    def show(self, stage: Stage) -> Scene:
        stage.place("floor", Item("floor", (0, 0, -300)))
        for number, lesson in enumerate(LESSONS):
            is_learnt, is_current = number < self._learnt, lesson is self._lesson
            colour = self.colour if is_learnt else (0.16, 0.47, 0.82) if is_current else (0.2, 0.22, 0.27)
            sign = Sign(lesson.cube, lesson.gesture.title() if is_learnt or is_current else "Locked")
            position = ((number - 1) * 400, 60 if is_current else 140, -165 if is_current else -200)
            turn = (0, 0, 12 - 12 * (number - 1) + 360 * is_learnt)
            cube = Item("block", position, (200, 200, 200), turn, 1.12 if is_current else 1, colour, picture=sign)
            stage.place(lesson.cube, cube, replace(cube, scale=0), glide_s=0.9)
        if self._lesson:
            self._demonstrate(stage, self._lesson.gesture)
            words = self._lesson.words
        else:
            tick = Item("card", (0, 0, 130), (280, 0, 280), colour=(0.3, 0.86, 0.6), picture=Sign("tick"))
            stage.place("tick", tick, replace(tick, scale=0))
            words = "Well done!" if self._praise_until_s else "That's all three. Press button B to go back to the menu"
        captions = [
            Caption(words, (0.5, 0.08), "title"),
            hints("Button C: say it again (C)", "Button B: leave (Esc)"),
        ]
        state: State = {"learnt": self._learnt, "lesson": self._lesson.gesture if self._lesson else None}
        return Scene(self.name, state, captions=captions, eye_mm=(0, -1650, 200), target_mm=(0, 0, -30))

    def _demonstrate(self, stage: Stage, gesture: str) -> None:
        """A hand that makes the gesture, again and again."""
        is_making = 0.2 < (self.session.now_s - self._began_s) / DEMONSTRATION_S % 1 < 0.7
        direction = DIRECTIONS.get(gesture, 0)
        bends = BENDS["point" if gesture == "point" and is_making else "other"]
        turn = (62, 0, 0) if direction else (25, 20, 60)
        position = (260 * direction * is_making - (20 if direction else 130), -200, 300 if direction else 220)
        hand = Item("hand", position, turn_deg=turn, scale=0.95 if direction else 1.2, bends=bends)
        stage.place("hand", hand, replace(hand, scale=0), glide_s=0.7)
        if direction:
            arrow = Item("card", (480 * direction, 0, 170), (220, 0, 220), colour=(1, 0.8, 0.3), picture=Sign(gesture))
            stage.place(gesture, arrow, replace(arrow, scale=0))
