import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

COMMAND = [sys.executable, "-m", "overhand"]


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test sees the user's files, display or running graphs."""
    with tempfile.TemporaryDirectory(prefix="oh") as runs:  # short, for the sake of socket paths
        monkeypatch.setenv("OVERHAND_RUNS", runs)
        monkeypatch.setenv("OVERHAND_HOME", str(tmp_path_factory.mktemp("home")))
        monkeypatch.delenv("DISPLAY", raising=False)
        yield


@pytest.fixture
def overhand(tmp_path):
    """Runs the command line in `tmp_path`, and checks its exit status."""

    def run(*words, status=0, env=None, timeout=240, input=None):
        done = subprocess.run(
            [*COMMAND, *map(str, words)],
            cwd=tmp_path,
            env=os.environ | (env or {}),
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )
        assert status is None or done.returncode == status, done.stdout[-2000:] + done.stderr[-4000:]
        assert done.returncode != 2 or "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def reference_data():
    folder = os.environ.get("OVERHAND_REFERENCE_DATA")
    if not folder:
        pytest.skip("OVERHAND_REFERENCE_DATA does not name the folder of real recordings")
    return Path(folder)


@pytest.fixture
def display():
    """A virtual X screen, as a value for DISPLAY."""
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    read_end, write_end = os.pipe()
    command = ["Xvfb", "-displayfd", str(write_end), "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[write_end], stderr=subprocess.DEVNULL) as server:
        os.close(write_end)
        with os.fdopen(read_end) as announcement:
            number = announcement.readline().strip()
        yield f":{number}"
        server.terminate()
