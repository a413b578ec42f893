"""What 5,000 players cost one `regulars serve`, sending as the bridge does: many servers, and small batches.

python -m benchmarks.load.sizing

It runs twice: with lasting memory, and with session memory and sessions of about fifteen minutes.
"""

from benchmarks.load.steady import print_table, read_options, run
from benchmarks.support.traffic import PLAYERS_AN_NPC, GameServer, Pace, game_servers

PLAYERS, NPCS, NPCS_A_SERVER = 5000, 30, 3
# Each player causes an event every 30 seconds, and a context every five minutes.
PACE = Pace(events_a_second=PLAYERS / 30, batch=1, contexts_a_second=PLAYERS / 300, seconds=180)


def servers(short: bool = False) -> list[GameServer]:
    return game_servers(round(PLAYERS / PLAYERS_AN_NPC / NPCS_A_SERVER), NPCS, npcs_each=NPCS_A_SERVER, short=short)


def main() -> None:
    pace, short = read_options(__doc__, PACE)
    lasting, session = run(servers(short), pace), run(servers(short), pace, events_a_session=30)
    print_table({"Lasting memory": lasting, "Session memory": session})


if __name__ == "__main__":
    main()
