import zipfile

from PIL import Image

from overhand.codec import Decoder
from overhand.node import Context
from overhand.testing import Bench
from overhand_messages.controls import Key
from overhand_messages.scene import Scene

GRAPH = """
include: glove
nodes:
  p5: {use: simulated_glove, params: {script: none}}
  physics: null
  glove_speaker: null
"""


class User:
    """Wears a simulated glove, whose faulty reports pass through the real decoder, filter and gesture nodes."""

    def __init__(self, folder, *, screen=False, **params):
        (folder / "graph.yaml").write_text(GRAPH)
        context = Context(7, folder / "home", screenshot=folder / "screen.png" if screen else None)
        options = [f"apps.{name}={value}" for name, value in params.items()] + ["screen.width=320", "screen.height=180"]
        self.bench = Bench.of_graph(str(folder / "graph.yaml"), context, set=options)

    def __enter__(self):
        self.bench.__enter__().advance(0.7)
        return self

    def __exit__(self, *error):
        self.bench.__exit__()

    @property
    def scene(self):
        return Decoder(Scene)(self.bench.packets["scene"][-1])

    @property
    def state(self):
        return self.scene.state

    @property
    def text(self):
        return "\n".join(caption.text for caption in self.scene.captions)

    def do(self, *gestures, settle_s=0.6):
        for steps in gestures:
            self.bench.node("p5").perform(steps)
            self.bench.advance(sum(step.seconds for step in steps) + settle_s)
        return self.state

    def type(self, keys, window="screen", settle_s=0.5):
        for key in keys.split():
            self.bench.send("keys", Key(key, window=window))
            self.bench.send("keys", Key(key, down=False, window=window))
            self.bench.advance(settle_s)
        return self.state

    def item(self, matches):
        return next(item for item in self.scene.items if matches(item))

    def track(self, measure, *gestures):
        """A measure of every scene that was sent while some gestures were made."""
        first = len(self.bench.packets["scene"]) - 1
        self.do(*gestures, settle_s=1.2)
        return [measure(Decoder(Scene)(packet)) for packet in self.bench.packets["scene"][first:]]


def write_pictures(folder, count, size=(60, 40)):
    folder.mkdir(exist_ok=True)
    for number in range(1, count + 1):
        Image.new("RGB", size, (number % 256, 90, 160)).save(folder / f"{number}.jpg")
    return folder


def write_epub(path, chapters, title="Příběh", cover=None, extra=None):
    names = [f"part {number}.xhtml" for number in range(len(chapters))]
    items = "".join(f'<item id="c{n}" href="text/{name.replace(" ", "%20")}"/>' for n, name in enumerate(names))
    package = f"""<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <metadata><dc:title>{title}</dc:title><dc:creator>overhand</dc:creator></metadata>
        <manifest>{items}{'<item id="art" href="art.png" properties="cover-image"/>' * bool(cover)}</manifest>
        <spine>{"".join(f'<itemref idref="c{n}"/>' for n in range(len(names)))}</spine></package>"""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/epub+zip")
        archive.writestr(
            "META-INF/container.xml",
            '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
            '<rootfile full-path="book/package.opf"/></rootfiles></container>',
        )
        archive.writestr("book/package.opf", package)
        for name, body in reversed(list(zip(names, chapters, strict=True))):
            head = "<head><title>Unseen</title><style>p {color: red}</style></head>"
            archive.writestr(
                f"book/text/{name}", f'<html xmlns="http://www.w3.org/1999/xhtml">{head}<body>{body}</body></html>'
            )
        for name, content in ({"book/art.png": cover} if cover else {}).items() | (extra or {}).items():
            archive.writestr(name, content)
    return path


def write_pdf(path, colours, size=(120, 170), **metadata):
    first, *rest = (Image.new("RGB", size, colour) for colour in colours)
    first.save(path, save_all=True, append_images=rest, **metadata)
    return path
