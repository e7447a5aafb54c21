"""Writes a `Record` for each new state of each glove, until its standard input is closed."""

import faulthandler
import os
import signal
import sys
import threading
import time
from pathlib import Path

from . import Driver, DriverError, Record

_POLL_S = 0.003
_HUNG_S = 5.0  # the driver retries for ever if a glove is unplugged at the wrong moment


def stream(path: Path) -> None:
    # The parent ends the stream, by choice or by dying, so that the mouse is always restored.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    parent = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
    os.chdir(path.parent)  # where the driver looks for p5dll.ini
    faulthandler.dump_traceback_later(_HUNG_S, exit=True)
    with Driver(path) as driver:
        parent.start()
        types = [driver.info(glove).GloveType for glove in range(driver.count)]
        frames = [-1] * driver.count
        while parent.is_alive():
            for glove in range(driver.count):
                if (state := driver.state(glove)).Frame != frames[glove]:
                    frames[glove] = state.Frame
                    sys.stdout.buffer.write(bytes(Record(glove, types[glove], state)))
                    sys.stdout.buffer.flush()
                    faulthandler.dump_traceback_later(_HUNG_S, exit=True)
            time.sleep(_POLL_S)


if __name__ == "__main__":
    try:
        stream(Path(sys.argv[1]).absolute())
    except DriverError as error:
        sys.exit(str(error))
