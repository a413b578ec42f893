import os
import subprocess
import sys
from pathlib import Path

from regulars.files.text import TextFile
from regulars.services.admin.backup import check_export
from tests.privacy.support import age, texts
from tests.support.client import MIRA, chat

SCRIPT = Path(__file__).parents[2] / "examples" / "nightly_archive.py"


def nightly(service, folder, key, *flags):
    command = [sys.executable, SCRIPT, "--url", service.url, "--folder", folder, *flags]
    return subprocess.run(command, env=os.environ | {"REGULARS_ADMIN_KEY": key}, capture_output=True, text=True)


def test_it_backs_up_before_it_prunes_and_keeps_the_newest_backups(service, tmp_path):
    service.post("a", chat(MIRA, "My boat is called Marigold"))
    service.compact()
    age(service, 100)
    (folder := tmp_path / "backups").mkdir()
    for name in ("default.2020-01-01.jsonl.gz", "default.2020-01-02.jsonl.gz", "other.2020-01-01.jsonl.gz"):
        (folder / name).touch()

    refused = nightly(service, folder, service.game_key, "--prune-after", "90")
    assert refused.returncode == 1 and "403" in refused.stderr and len(texts(service)) == 1

    done = nightly(service, folder, service.admin_key, "--prune-after", "90", "--keep", "2")
    assert done.stdout.splitlines()[1:] == ["Entries archived: 2.", "Lines pruned: 1."], done.stderr
    older, backup, others = sorted(folder.iterdir())
    assert (older.name, others.name) == ("default.2020-01-02.jsonl.gz", "other.2020-01-01.jsonl.gz")
    assert check_export(TextFile.at(backup)).rows["entries"] == 2 and texts(service) == []
