"""Game servers with wandering players, beside an account of who heard what that shares no code with the bridge."""

import math
from collections import defaultdict

from tests.bridge.network import LOST_REQUEST, LOST_RESPONSE

ENTER_RADIUS, LEAVE_RADIUS = 20, 26
# The dwell is 1 s and the bridge looks every 0.2 s, so one step is surely too short for it, and two are enough.
STEP_S, DWELL_STEPS = 0.75, 2
HOMES = {"goldie": (0, 0), "pete": (18, 0), "smith": (70, 40), "witch": (-300, 900)}


def may_chat(speaker, listener):
    return speaker == listener or listener.startswith("npc:") or (int(speaker) + int(listener)) % 5 != 0


class Server:
    def __init__(self, game, random):
        self.game, self.random = game, random
        self.places = {}  # Of the living, by participant id.
        self.players = set()
        self.groups = {npc: set() for npc in HOMES}
        self.steps_near = {npc: {} for npc in HOMES}
        self.heard = defaultdict(list)  # By NPC: (text, speaker, audience).
        self.changes = []  # (time, npc, player, field, value)
        self.script = []
        self.loss = 0.12
        game.network.fate = self._fate
        game.start().run("""
            bodies = {}
            engine.filterDelay = function() return math.random() ^ 3 * 4 end
            engine.mayChat = function(from, to) return (from + to) % 5 ~= 0 end
            engine.filterFails = function(text) return string.find(text, 'unfilterable') end
        """)
        for npc in HOMES:
            self._spawn(npc)

    def _fate(self, _):
        return self.random.choice([LOST_REQUEST, LOST_RESPONSE]) if self.random.random() < self.loss * 2 else None

    def _somewhere(self, around=None, spread=28):
        x, z = around or self.random.choice(list(HOMES.values()))
        return x + self.random.randint(-spread, spread), z + self.random.randint(-spread, spread)

    def _place(self, who, place, statement):
        self.places[who] = place
        self.script.append(statement.format(body=f"bodies['{who}']", place=f"{place[0]}, {place[1]}"))

    def _spawn(self, npc):
        self._place(f"npc:{npc}", HOMES[npc], f"{{body}} = npc('{npc}', {{place}})")

    def join(self, player):
        self.players.add(player)
        self._place(player, self._somewhere(), f"{{body}} = join({player}, 'Sam', {{place}})")

    def quit(self, player):
        self.players.remove(player)
        self.places.pop(player, None)
        self.script.append(f"quit(bodies['{player}'])")

    def _stir_player(self, player):
        roll = self.random.random()
        if player not in self.places:
            if roll < 0.2:
                self._place(player, self._somewhere(), "respawn({body}, {place})")
        elif roll < 0.01:
            del self.places[player]
            self.script.append(f"bodies['{player}'].Character.Humanoid.Health = 0")
        elif roll < 0.6:
            place = self._somewhere() if roll < 0.08 else self._somewhere(self.places[player], 6)
            self._place(player, place, "move({body}, {place})")

    def _stir_npc(self, npc):
        roll, who = self.random.random(), f"npc:{npc}"
        if who not in self.places:
            if roll < 0.2:
                self._spawn(npc)
        elif roll < 0.01:
            del self.places[who]
            self.script.append(f"bodies['{who}']:Destroy()")
        elif roll < 0.1:
            self._place(who, self._somewhere(HOMES[npc], 8), "move({body}, {place})")

    def _within(self, npc, radius):
        centre = self.places.get(f"npc:{npc}")
        near = {who for who, place in self.places.items() if centre and math.dist(centre, place) <= radius}
        return near - {f"npc:{npc}"}

    def _speak(self, player, text):
        self.script.append(f"chat(bodies['{player}'], '{text}')")
        for npc, group in self.groups.items():
            group |= {player} & self._within(npc, ENTER_RADIUS)
            if player in group and "unfilterable" not in text:
                self.heard[npc].append((text, player, sorted(who for who in group if may_chat(player, who))))

    def change_a_record(self, now):
        """At a distance as often as not, as a game's own scripts do."""
        npc, player = self.random.choice(list(HOMES)[:2]), self.random.choice(sorted(self.players))
        amount, state = self.random.randint(-9, 12), self.random.choice(["open", "done", "failed"])
        field, options = self.random.choice(
            [("add", f"add = {{ debt = {amount} }}")] * 4
            + [
                ("set", f"set = {{ debt = {amount} }}"),
                ("standing", f"standing = {amount}"),
                ("quest", f"quest = {{ id = 'pelts', state = '{state}' }}"),
            ]
        )
        self.game.run(f"assert(Regulars.action('{npc}', bodies['{player}'], 'traded', {{ {options} }}))")
        self.changes.append((now, npc, player, field, state if field == "quest" else amount))

    def step(self, number, lively=True):
        for player in sorted(self.players) if lively else []:
            self._stir_player(player)
        for npc in HOMES if lively else []:
            self._stir_npc(npc)
        for npc, group in self.groups.items():
            group &= self._within(npc, LEAVE_RADIUS)
        for player in sorted(self.players):
            if lively and self.random.random() < 0.15:
                self._speak(player, f"{'unfilterable' if self.random.random() < 0.03 else 'line'} {number} of {player}")
        self.game.run("\n".join([*self.script, f"task.wait({STEP_S})"]))
        self.script.clear()
        for npc, group in self.groups.items():
            before = self.steps_near[npc]
            self.steps_near[npc] = {who: before.get(who, 0) + 1 for who in self._within(npc, ENTER_RADIUS)}
            group |= {who for who, steps in self.steps_near[npc].items() if steps >= DWELL_STEPS}
