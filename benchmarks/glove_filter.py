"""The time of the glove's Kalman step, beside filterpy's on the same readings."""

import inspect
import json
import subprocess

import numpy as np

from benchmarks.common import median_s, peer_python
from overhand_messages.glove import Glove
from overhand_nodes.glove.filters.kalman import Kalman
from overhand_nodes.glove.filters.tracker import Tracker
from overhand_nodes.glove.quaternions import from_angles

STEP_S = 1 / 45

PEER = """
from filterpy.common import kinematic_kf

kalman = kinematic_kf(dim=3, order=1, dt=1 / 45)
readings = np.array(json.load(sys.stdin))

def work():
    for reading in readings:
        kalman.predict()
        kalman.update(reading)

print(median_s(work) / len(readings))
"""


def run(arguments: list[str]) -> dict:
    rng = np.random.default_rng(0)
    path = 150 * np.sin(np.arange(450)[:, None] * STEP_S * 2 * np.pi * (0.3, 0.5, 0.2)) + (0, 250, -550)
    readings = list(map(tuple, (path + 4 * rng.standard_t(2, path.shape)).tolist()))
    gloves = [Glove(reading, from_angles(*rng.normal(0, 5, 3).tolist())) for reading in readings]
    tracker, stage = Tracker(readings[0]), Kalman(coast_s=0.2)
    position_s = median_s(lambda: [tracker.update(reading, STEP_S) for reading in readings]) / len(readings)
    whole_s = median_s(lambda: [stage(glove, STEP_S) for glove in gloves]) / len(readings)

    preamble = "import json, statistics, sys, time\nfrom typing import Callable\nimport numpy as np\n"
    command = [peer_python("filterpy", "filterpy==1.4.5"), "-c", preamble + inspect.getsource(median_s) + PEER]
    peer_s = float(subprocess.run(command, input=json.dumps(readings), stdout=subprocess.PIPE, text=True).stdout)
    return {
        "position_us": round(position_s * 1e6, 2),
        "with_orientation_us": round(whole_s * 1e6, 2),
        "filterpy_position_us": round(peer_s * 1e6, 2),
        "ratio": round(position_s / peer_s, 3),
        "ratio_with_orientation": round(whole_s / peer_s, 3),
    }
