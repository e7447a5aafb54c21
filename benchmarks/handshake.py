"""The pairings of controllers, over position, scale and dominance. `--plot F.png` draws their gaps."""

import argparse
import math
import time

import numpy as np
from PIL import Image, ImageDraw

from overhand_nodes.handshake.controllers import warm_up
from overhand_nodes.handshake.trial import RATE_HZ, face_to_face, film, measure
from overhand_nodes.rendering.text import font

PAIRINGS = [("jacobian", "jacobian"), ("ccd", "ccd"), ("fuzzy", "fuzzy"), ("fuzzy", "ccd"), ("dls", "dls")]
VARIATIONS = {
    "position": [{"apart": apart, "turned_deg": turned} for apart in (0.85, 1, 1.3) for turned in (-25, 0, 25)],
    "scale": [{"scales": (first, second)} for first in (0.6, 0.9, 1.2) for second in (0.6, 0.9, 1.2)],
    "dominance": [
        {"dominances": (first, 1 - first), "scales": scales}
        for first in (0, 0.25, 0.75, 1)
        for scales in ((1, 1), (0.6, 1.2))
    ],
}
COLOURS = ["#1f77b4", "#2ca02c", "#d62728", "#ff7f0e", "#7f7f7f"]


def _compare(pairing: tuple) -> dict:
    trials, frames, spent_s = {}, 0, 0.0
    for varied, cases in VARIATIONS.items():
        began_s = time.process_time()
        films = [film(face_to_face(pairing, **case)) for case in cases]
        spent_s, frames = spent_s + time.process_time() - began_s, frames + sum(map(len, films))
        trials[varied] = list(map(measure, films))
    shaken = [trial for group in trials.values() for trial in group if not math.isnan(trial.gap_mm)]
    ratios = [trial.height_ratio for trial in shaken]
    worst = ("past_limits_deg", "jolt_mm", "jolt_deg", "misalignment_deg")
    return {
        "shaken": f"{len(shaken)} of {sum(map(len, trials.values()))}",
        "gap_mm": {name: round(float(np.nanmax([t.gap_mm for t in group])), 3) for name, group in trials.items()},
        "height_ratio": [round(min(ratios), 3), round(max(ratios), 3)],
        **{name: round(max(getattr(trial, name) for trial in shaken), 1) for name in worst},
        "frame_us": round(spent_s / frames * 1e6),
    }


def _plot(path: str) -> None:
    """The gap through one shake between equals, on a logarithmic scale. It is drawn large, then shrunk."""
    image = Image.new("RGB", (1440, 640), "white")
    pen, face = ImageDraw.Draw(image), font(26, "regular")

    def point(time_s: float, gap_mm: float) -> tuple[float, float]:
        return 130 + 480 * time_s, 190 - 120 * math.log10(max(gap_mm, 0.001))

    for gap_mm in (0.001, 0.01, 0.1, 1, 5):
        pen.line([point(0, gap_mm), point(2, gap_mm)], "#444" if gap_mm == 5 else "#ddd", 2)
        pen.text(point(-0.03, gap_mm), f"{gap_mm:g}", "black", face, anchor="rm")
    for time_s in (0, 0.5, 1, 1.5, 2):
        pen.text((point(time_s, 1)[0], 580), f"{time_s:g} s", "black", face, anchor="mt")
    pen.text((130, 30), "Gap between the grips during the shake, in mm; the limit is 5", "black", face)
    for row, (pairing, colour) in enumerate(zip(PAIRINGS, COLOURS, strict=True)):
        shake = [frame.characters for frame in film(face_to_face(pairing)) if frame.phase == "shake"]
        pen.line([point(i / RATE_HZ, math.dist(a.grip_mm, b.grip_mm)) for i, (a, b) in enumerate(shake)], colour, 4)
        pen.text((1140, 170 + 50 * row), " / ".join(pairing), colour, face)
    image.reduce(2).quantize(64).save(path, optimize=True)


def run(arguments: list[str]) -> dict:
    parser = argparse.ArgumentParser(prog="python -m benchmarks handshake")
    parser.add_argument("--plot")
    options = parser.parse_args(arguments)
    warm_up()
    if options.plot:
        _plot(options.plot)
    return {"/".join(pairing): _compare(pairing) for pairing in PAIRINGS}
