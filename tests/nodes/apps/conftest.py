from contextlib import ExitStack

import pytest

from tests.nodes.apps.helpers import User


@pytest.fixture
def launch(tmp_path):
    with ExitStack() as stack:
        yield lambda start="menu", **params: stack.enter_context(User(tmp_path, start=start, **params))
