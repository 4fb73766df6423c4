import stat
import sys

import pytest

from tests.commands.conftest import REPAIR, run


@pytest.mark.skipif(sys.platform == "win32", reason="it has no file modes")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
def test_a_file_that_is_written_over_keeps_its_mode(tmp_path, mode):
    (output := tmp_path / "out.jsonl").touch()
    output.chmod(mode)
    run("replay", "-o", output, input=REPAIR)
    assert REPAIR in output.read_text("utf-8")
    assert stat.S_IMODE(output.stat().st_mode) == mode
