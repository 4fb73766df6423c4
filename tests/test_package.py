import json
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

import habitstream

ROOT = Path(__file__).resolve().parents[1]


def test_the_exported_names():
    names = "Catchphrase HabitStream HabitStreamError InputError ModelError Removal Session StoreError Update"
    assert habitstream.__all__ == names.split()
    assert all(hasattr(habitstream, name) for name in habitstream.__all__)


def test_a_wheel_finds_its_models_and_demo(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")

    def python(*arguments):
        done = subprocess.run([sys.executable, *arguments], cwd=tmp_path / "site", capture_output=True, check=True)
        return done.stdout.decode()

    folder = Path(python("-c", "from habitstream.files import bundled; print(bundled('demo'))").strip())
    assert tmp_path in folder.parents
    assert (folder / "page" / "index.html").is_file()
    turns = map(json.loads, python("-m", "habitstream", "replay", str(folder / "conversations"), "--json").splitlines())
    assert any(turn["removed"] for turn in turns)
    assert json.loads(python("-m", "habitstream", "habits", str(folder / "conversations"), "--json").splitlines()[0])
