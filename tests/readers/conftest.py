import pytest

from roughlogic import read_table


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read a table from text or bytes, by way of a file."""
    path = tmp_path_factory.mktemp("readers") / "table.dat"

    def read(content, *args, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, *args, **options)

    return read
