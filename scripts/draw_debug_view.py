"""Save the picture of the debug view in docs/gestures.md: `python scripts/draw_debug_view.py`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        options = ["--lockstep", "--seed", "1", "--duration", "3.1", "--screenshot", "view.png"]
        subprocess.run([sys.executable, "-m", "overhand", "launch", "debug-demo", *options], cwd=folder, check=True)
        with Image.open(Path(folder, "view-debug.png")) as picture:
            picture.convert("RGB").save(Path(__file__).parents[1] / "docs/media/debug-view.jpg", quality=82)
