"""The running parts, as `bootstrap` wires them."""

from dataclasses import dataclass, field

from regulars.postgres.database import Database
from regulars.services.compact import Compactor
from regulars.services.ingest import Ingest
from regulars.services.keys import Keyring
from regulars.services.metrics import Tally
from regulars.services.recall import Recall
from regulars.services.voices import Voices
from regulars.settings import Settings


@dataclass(frozen=True, slots=True)
class Runtime:
    settings: Settings
    database: Database
    keyring: Keyring
    ingest: Ingest
    recall: Recall
    compactor: Compactor
    voices: Voices
    tally: Tally = field(default_factory=Tally)
