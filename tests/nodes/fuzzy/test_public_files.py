"""Public files, against what their own engines give."""

import csv
import json
import math

import pytest

from overhand_nodes.fuzzy import load_fcl

#: FFLL's rounding decides between two terms that are all but tied in these rows.
TIES = {(30, 70), (70, 30), (70, 40), (70, 50), (70, 60), (70, 70), (80, 70), (90, 70), (100, 70)}


def test_every_file_agrees_with_its_own_engine(reference_data):
    folder = reference_data / "fcl"
    entries = json.loads((folder / "index.json").read_text())
    assert len(entries) >= 12
    for entry in entries:
        controller = load_fcl(folder / entry["fcl"])
        text = (folder / entry["fcl"]).read_text(encoding="utf-8")
        assert controller.dialect.value == entry["fcl"].split("/")[0]
        for row in csv.DictReader((folder / entry["expected"]).read_text().splitlines()):
            inputs = {name: float(row[name]) for name in entry["inputs"]}
            if "MoM" in text and tuple(inputs.values()) in TIES:
                continue
            for name, value in controller(inputs).items():
                low, high = entry["output_range"][name]
                share = 0.005 if entry["fcl"].startswith("ffll") else 0.001
                tolerance = 1e-6 if "COGS" in text or "MoM" in text else share * (high - low)
                assert math.isfinite(tolerance)
                assert value == pytest.approx(float(row[name]), abs=tolerance, nan_ok=True), (entry["fcl"], inputs)
