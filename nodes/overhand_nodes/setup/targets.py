"""The pages on which the user touches projected targets, and learns the result."""

from overhand_calibration import polygons
from overhand_calibration.geometry import TableGeometry
from overhand_calibration.lens import Floats
from overhand_calibration.projector_fit import TARGETS, BadFit, Survey
from overhand_messages import Hands, Key, Mouse
from overhand_messages.sketch import Circle, Line, Shape, Sketch
from overhand_messages.table import TableChange
from overhand_nodes.setup.dwell import Dwell
from overhand_nodes.setup.page import AMBER, GREEN, Page, Situation, captions

_TABLE_MARGIN_MM = 55.0
_VIEW_MARGIN_MM, _HAND_HEIGHT_MM = 180.0, 60.0  # the hand behind the fingertip must be seen too, up to its wrist
_HINT_AFTER_S = 6.0


class TargetPage(Page):
    def __init__(self, situation: Situation, geometry: TableGeometry, back: Page) -> None:
        super().__init__(situation)
        seen_mm = polygons.clip(geometry.table.outline_mm, polygons.sides(geometry.view_mm(geometry.shape)))
        self._back, self._survey, self._dwell = back, Survey(_reachable_mm(geometry), seen_mm), Dwell()
        self._shown_s = situation.time_s

    def key(self, key: Key) -> Page | None:
        if key.key == "space":
            self._survey.skip()
            self._dwell.abandon(self.situation.time_s)
            return self._move_on()
        return self._back if key.key == "escape" else self

    def mouse(self, mouse: Mouse) -> Page | None:
        return self.key(Key("space" if mouse.buttons == ["left"] else "escape")) if mouse.kind == "press" else self

    def hands(self, hands: Hands) -> Page | None:
        if spot_mm := self._dwell.update(hands, self.situation.time_s):
            self._survey.touch(spot_mm)
            return self._move_on()
        return self

    def scanner_answered(self, *, new_scan: bool) -> Page | None:
        return self._failure("the table or the camera moved") if new_scan else self

    def sketch(self) -> Sketch:
        assert self._survey.target is not None
        x, y = centre = polygons.as_corners(self._survey.target)[0]
        across, down = 0.07 / self.situation.aspect, 0.07
        # The long cross still shows where the centre is when a finger covers it.
        shapes: list[Shape] = [
            Line([(x - across, y), (x + across, y)], AMBER),
            Line([(x, y - down), (x, y + down)], AMBER),
            Circle(centre, 0.03, AMBER, 0.005),
            Circle(centre, 0.008, AMBER, 0),
        ]
        if progress := round(self._dwell.progress, 1):
            shapes.append(Circle(centre, 0.082, GREEN, 0.008, progress))
        stuck = self.situation.time_s - self._shown_s > _HINT_AFTER_S
        shapes += captions(
            "Hold one fingertip on the cross",
            f"Point from the nearest edge, with one straight finger.  {self._survey.done + 1} of {TARGETS}",
            "Try from another side. Off the table? Space skips it. Esc goes back." * stuck,
            top=0.55 if y < 0.42 else 0.25,
        )
        return Sketch(shown=True, fills_screen=True, shapes=shapes)

    def _move_on(self) -> Page:
        self._shown_s = self.situation.time_s
        if self._survey.target is not None:
            return self
        try:
            fit = self._survey.result()
        except BadFit as reason:
            return self._failure(str(reason))
        self.situation.change(TableChange(picture_mm=polygons.as_corners(fit.picture_mm), error_mm=fit.error_mm))
        slips = f", leaving out {fit.rejected} bad touch{'es' * (fit.rejected > 1)}" * bool(fit.rejected)
        news = f"It missed fresh targets by {fit.error_mm:.1f} mm on average{slips}."
        return ResultPage(self.situation, self._back, news, awaits_scanner=True)

    def _failure(self, reason: str) -> Page:
        return ResultPage(self.situation, self._back, f"{reason[0].upper()}{reason[1:]}.", awaits_scanner=False)


class ResultPage(Page):
    """A fit counts as saved only once the scanner has taken it."""

    def __init__(self, situation: Situation, back: Page, news: str, *, awaits_scanner: bool) -> None:
        super().__init__(situation)
        self._back, self._news, self._awaits_scanner, self._saved = back, news, awaits_scanner, False
        self._former = situation.geometry
        if not awaits_scanner:
            self._announce()

    def scanner_answered(self, *, new_scan: bool) -> Page | None:
        problem = self.situation.status.problem
        self._saved = self._saved or (self._awaits_scanner and self.situation.geometry is not self._former)
        if self._awaits_scanner and (self._saved or problem):
            self._awaits_scanner, self._news = False, self._news if self._saved else problem
            self._announce()
        return self

    def key(self, key: Key) -> Page | None:
        return {"enter": None if self._saved else self._back, "escape": self._back}.get(key.key, self)

    def mouse(self, mouse: Mouse) -> Page | None:
        return self.key(Key("enter")) if mouse.kind == "press" else self

    def sketch(self) -> Sketch:
        if self._awaits_scanner:
            return Sketch(shown=True, fills_screen=True)
        onward = "Enter finishes. Esc shows the table again." if self._saved else "Enter goes back, to try again."
        return Sketch(shown=True, fills_screen=True, shapes=captions(self._heading, self._news, onward, top=0.44))

    @property
    def _heading(self) -> str:
        return "The projector is calibrated" if self._saved else "Nothing was saved"

    def _announce(self) -> None:
        self.situation.say(f"{self._heading}. {self._news}")


def _reachable_mm(geometry: TableGeometry) -> Floats:
    view_sides = polygons.sides(geometry.view_mm(geometry.shape, _HAND_HEIGHT_MM)) - (0, 0, _VIEW_MARGIN_MM)
    return polygons.clip(polygons.inset(geometry.table.outline_mm, _TABLE_MARGIN_MM), view_sides)
