"""Storing real depth frames, beside 16-bit PNG."""

import cv2
import numpy as np

from benchmarks.common import median_s, reference_data
from overhand.recording.packing import pack, unpack


def run(arguments: list[str]) -> dict:
    cv2.setNumThreads(1)
    figures = {}
    for folder in [reference_data() / "kinect2-room", *sorted(reference_data().glob("tables/*"))]:
        figures[folder.name] = measure(
            [cv2.imread(str(path), cv2.IMREAD_UNCHANGED) for path in sorted(folder.glob("*.png"))]
        )
    return figures


def measure(frames: list[np.ndarray]) -> dict:
    packed, raw_bytes = [pack(frame) for frame in frames], sum(frame.nbytes for frame in frames)
    assert all(np.array_equal(unpack(each), frame) for each, frame in zip(packed, frames, strict=True))
    ours_s = median_s(lambda: [pack(frame) for frame in frames], 0.5)
    figures = {
        "smaller_than_raw": round(raw_bytes / sum(len(each.data) for each in packed), 2),
        "encode_ms": round(ours_s * 1000 / len(frames), 2),
        "decode_ms": round(median_s(lambda: [unpack(each) for each in packed], 0.5) * 1000 / len(frames), 2),
    }
    # OpenCV's default is a run-length shortcut. Level 1 is zlib's fastest, and 6 what most tools write.
    for name, settings in (("fastest_png", []), *((f"png_{n}", [cv2.IMWRITE_PNG_COMPRESSION, n]) for n in (1, 6))):

        def encode(settings: list[int] = settings) -> int:
            return sum(len(cv2.imencode(".png", frame, settings)[1]) for frame in frames)

        figures[f"{name}_smaller_than_raw"] = round(raw_bytes / encode(), 2)
        figures[f"faster_than_{name}"] = round(median_s(encode, 0.5) / ours_s, 1)
    return figures
