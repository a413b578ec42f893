"""Runs commands in the test's own process."""

import json
import sys
from typing import NamedTuple

import pytest

from regulars.cli import main


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def regulars(service, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REGULARS_DATABASE_URL", service.database_url)
    monkeypatch.setenv("REGULARS_DATA_DIR", str(tmp_path))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["regulars", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        code = stop.value.code
        return Ran(1, out, err + code) if isinstance(code, str) else Ran(code or 0, out, err)

    return run
