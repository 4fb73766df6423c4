import pytest

from habitstream.logs import read_logs


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and return its turns."""

    def read(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_logs([tmp_path / name], **options))

    return read
