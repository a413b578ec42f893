"""An installed Regulars has no checkout beside it, so the wheel must hold all that it reads."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_the_wheel_works_away_from_the_checkout(tmp_path, new_database):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "REGULARS_DATABASE_URL": new_database(migrated=False)}

    def python(*arguments):
        done = subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert Path(python("-c", "import regulars; print(regulars.__file__)").strip()).is_relative_to(tmp_path)
    assert "default" in python("-m", "regulars", "games", "--json")
    python("-m", "regulars", "bridge", "--out", "model.rbxmx")
    assert "--!strict" in (tmp_path / "model.rbxmx").read_text("utf-8")
    assert (tmp_path / "site/regulars/console/index.html").exists()
