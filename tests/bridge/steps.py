"""What the tests of replies do to a game."""

# Kaiden and Sam may not chat, once the bridge's earlier answers have gone stale.
APART = "engine.mayChat = function(from, to) return from + to ~= 101 + 102 end task.wait(11)"


def meet(connect, options=""):
    game = connect().start(options)
    game.record("heard")
    game.record("arrived")
    game.run("""
        goldie = npc('goldie') kai = join(101, 'Kaiden', 5) sam = join(102, 'Sam', 5) join(103, 'Zoe', 500)
        task.wait(3)
        function ask(text, over) chat(kai, text, over) task.wait(0.5) return heard[#heard] end
    """)
    return game


def on_reply(game, fate):
    """The next /reply meets this fate."""
    fates = [fate]
    game.network.fate = lambda request: fates.pop() if fates and request.path.endswith("/reply") else None
