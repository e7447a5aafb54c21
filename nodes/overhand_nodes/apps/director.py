"""Hands input to the current application, and fades from one to the next."""

from msgspec.structs import replace

from overhand_messages.scene import Caption, Scene
from overhand_nodes.apps.app import App, Session, find_apps
from overhand_nodes.apps.stage import Stage

FADE_OUT_S, FADE_IN_S = 0.17, 0.27
REPEAT_AFTER_S, REPEAT_S = 0.4, 0.09
REPEATING_KEYS = ("left", "right", "up", "down", "q", "e", "pageup", "pagedown")
NOTICE_S, LOST_AFTER_S = 8.0, 1.0


class Director:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.apps = {name: app_class(session) for name, app_class in find_apps().items()}
        self._app: App | None = None
        self._stage = Stage()
        self._shown: Scene | None = None
        self._switched_s = self._frame_s = self._tracked_s = -1.0
        self._held: tuple[str, float] | None = None  # a key, and when it next repeats
        self._notices: list[tuple[str, float]] = []

    @property
    def app(self) -> App:
        """The current one, which is whichever the session names."""
        if self._app is None or self._app.name != self._session.scene:
            if self._app:
                self._app.leave()
                self._switched_s = self._session.now_s
                self._session.begin_transition()
            self._app, self._stage, self._held = self.apps[self._session.scene], Stage(), None
            self._app.enter()
        return self._app

    def gesture(self, name: str) -> None:
        app = self.app
        if self._session.now_s >= self._session.busy_until_s:
            app.act(name)

    def key(self, key: str, down: bool) -> None:
        if down and (action := self.app.keys.get(key)):
            self._held = (key, self._session.now_s + REPEAT_AFTER_S) if key in REPEATING_KEYS else None
            self.app.act(action)
        elif self._held and self._held[0] == key:
            self._held = None

    def notify(self, text: str) -> None:
        self._notices = [*self._notices[-2:], (text, self._session.now_s + NOTICE_S)]

    def frame(self) -> Scene:
        app, now_s = self.app, self._session.now_s
        if self._held and now_s >= self._held[1]:
            self._held = (self._held[0], now_s + REPEAT_S)
            app.act(app.keys[self._held[0]])
        passed_s, self._frame_s = min(now_s - self._frame_s, 0.1), now_s
        fading_s = now_s - self._switched_s
        if self._shown and fading_s < FADE_OUT_S:
            return replace(self._shown, veil=max(fading_s / FADE_OUT_S, self._shown.veil))
        app.advance()
        scene, settings = app.show(self._stage), self._session.settings
        self._shown = replace(
            scene,
            items=self._stage.advance(passed_s),
            captions=[*scene.captions, *self._warnings()],
            veil=min(max(1 - (fading_s - FADE_OUT_S) / FADE_IN_S, 0.0), 1.0),
            shadows=settings.shadows,
            reflections=settings.reflections,
        )
        return self._shown

    def _warnings(self) -> list[Caption]:
        now_s = self._session.now_s
        texts = [text for text, until_s in self._notices if now_s < until_s]
        if not self._session.pointer.is_lost:
            self._tracked_s = now_s
        elif now_s - self._tracked_s > LOST_AFTER_S:
            texts.append("The tower cannot see the glove")
        return [Caption(text, (0.5, 0.9 - 0.05 * row), "warning") for row, text in enumerate(texts)]
