"""The node that runs the glove's applications."""

from pathlib import Path

from overhand import Node, NodeName, Output, every, names, optional
from overhand.errors import UserError
from overhand.node import ReadOnlyPath
from overhand_messages.controls import Key, Mouse
from overhand_messages.glove import GloveGesture, GloveSettings, GloveState
from overhand_messages.physics import PhysicsControl
from overhand_messages.scene import Scene, Unreadable
from overhand_messages.sound import Sound, Volume
from overhand_nodes.apps import settings
from overhand_nodes.apps.app import Session, find_apps
from overhand_nodes.apps.director import Director

SAMPLES = Path(__file__).with_name("samples")


class Apps(Node):
    """Run the glove's menu and applications, and publish what to draw."""

    books: ReadOnlyPath | None = None  # a folder of plain text, EPUB and PDF files; by default, overhand's samples
    pictures: ReadOnlyPath | None = None  # a folder of pictures; by default, overhand's samples
    start: str = "menu"  # the first scene
    window: NodeName = "screen"  # the node whose keys and mouse count

    scene: Output[Scene]
    glove_settings: Output[GloveSettings]
    physics_control: Output[PhysicsControl]
    sound: Output[Sound]
    volume: Output[Volume]

    def check_parameters(self) -> None:
        if self.start not in (scenes := find_apps()):
            raise UserError(f"there is no scene '{self.start}' to start in; {names.suggest(self.start, scenes)}")
        self._folder("pictures", self.pictures)
        self._folder("books", self.books)

    def setup(self) -> None:
        from overhand_nodes.apps.media.album import Album
        from overhand_nodes.apps.media.shelf import Shelf

        album = Album(self._folder("pictures", self.pictures), self._skipped)
        shelf = Shelf(self._folder("books", self.books), self._skipped)
        self._saved = settings.load(self.context.home)
        self._announced: settings.Settings | None = None
        self._session = Session(self.context.home, album, shelf, self._saved, self.sound.send, self._warn, self.start)
        self._director = Director(self._session)

    def resume(self, *, crashed: bool) -> None:
        """After a crash it opens the menu, as the scene may have been the cause."""
        if self.scene.latest and self.scene.latest.name in self._director.apps:
            self._session.scene = "menu" if crashed else self.scene.latest.name

    def teardown(self) -> None:
        self._director.app.leave()

    @optional
    def on_glove_gestures(self, message: GloveGesture) -> None:
        self._keep_time()
        self._director.gesture(message.name)
        self._control_physics()

    @optional
    def on_glove_state(self, message: GloveState) -> None:
        self._keep_time()
        self._session.pointer.follow(message)
        for button in message.pressed:
            self._director.app.act(button)
        self._control_physics()

    def on_keys(self, message: Key) -> None:
        if message.window in ("", self.window):
            self._keep_time()
            self._director.key(message.key, message.down)
            self._control_physics()

    def on_mouse(self, message: Mouse) -> None:
        if message.window in ("", self.window):
            self._keep_time()
            self._director.app.mouse(message)

    def on_unreadable(self, message: Unreadable) -> None:
        self._session.album.skip(message.file.path, message.reason)
        for app in self._director.apps.values():
            app.unreadable(message)

    @every(hz=30)
    def publish(self) -> None:
        self._keep_time()
        scene = self._director.frame()
        self._control_physics()
        if scene != self.scene.latest:
            self.scene.send(scene)
        if (now := self._session.settings) != self._announced:
            self._announced = now
            self.glove_settings.send(GloveSettings(now.rotation, now.delta_filter))
            self.volume.send(Volume(now.volume, muted=not now.sound))
        if now != self._saved:
            self._saved = now
            try:
                settings.save(self.context.home, now)
            except OSError as error:
                self._warn(f"Cannot remember the settings: {error}")

    def _control_physics(self) -> None:
        """In answer to the input that changed the scene, whose origin, unlike the next frame's, a rerun reproduces."""
        if (control := PhysicsControl(self._director.app.needs_physics)) != self.physics_control.latest:
            self.physics_control.send(control)

    def _keep_time(self) -> None:
        self._session.now_s = max(self._session.now_s, self.origin_ns / 1e9)

    def _folder(self, kind: str, given: Path | None) -> Path:
        folder = given.expanduser().absolute() if given else SAMPLES / kind
        if not folder.is_dir():
            raise UserError(f"{self.node_name}.{kind} must be a folder, and there is none at {folder}")
        return folder

    def _skipped(self, path: Path, why: str) -> None:
        self.log.warning("skipped %s: %s", path, why)
        self._director.notify(f"Skipped {path.name}: {why}")

    def _warn(self, text: str) -> None:
        self.log.warning("%s", text)
        self._director.notify(text)
