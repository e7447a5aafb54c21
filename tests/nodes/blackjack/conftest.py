import pytest

from tests.nodes.blackjack.helpers import Table


@pytest.fixture
def table(tmp_path):
    """Opens a table, by default with `tmp_path` as its home."""
    tables = []

    def open_table(home=tmp_path, **options):
        tables.append(Table(home, **options))
        return tables[-1]

    yield open_table
    for each in tables:
        each.close()
