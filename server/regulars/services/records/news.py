"""Lists, adds and removes a game's news for an admin, and clears away what has ended."""

from dataclasses import dataclass, replace
from functools import partial

from regulars.errors import Problem
from regulars.memory.records.ledger import Ledger
from regulars.memory.records.news import MOST_NEWS, News
from regulars.postgres.database import Connection, Database
from regulars.postgres.personal_data import masked_words
from regulars.postgres.records import news as store
from regulars.services.jobs import Job
from regulars.services.npcs import read_settings, require_npc


@dataclass(frozen=True, slots=True)
class NewsView:
    id: str
    npc_id: str | None  # None for every NPC of the game.
    text: str
    at: float
    until: float
    about: tuple[str, ...]
    circle: str | None  # If set, it is only for the NPCs of this circle.


@dataclass(frozen=True, slots=True)
class NewsList:
    news: list[NewsView]
    limit: int = MOST_NEWS


def news_view(news: News) -> NewsView:
    return NewsView(news.id, news.npc or None, news.text, news.at, news.until, news.about, news.circle or None)


async def list_news(database: Database, game: str, npc: str | None) -> NewsList:
    async with database.connection() as connection:
        circles = (await read_settings(connection, game, npc)).circles if npc else ()
        return NewsList([news_view(each) for each in await store.current_news(connection, game, npc, circles)])


async def known_news(database: Database, game: str, npc: str) -> NewsList:
    """List an NPC's news as it is told them. An item keeps its id when its text is masked."""
    async with database.connection() as connection:
        settings = await read_settings(connection, game, npc)
        found = await store.current_news(connection, game, npc, settings.circles)
    texts = await masked_words([each.text for each in found], settings)
    return NewsList([replace(news_view(each), text=text) for each, text in zip(found, texts, strict=True)])


async def add_news(database: Database, game: str, news: News) -> NewsView:
    if news.npc:
        await require_npc(database, game, news.npc)

    async def work(connection: Connection) -> None:
        ledger = Ledger(news_until=await store.lock_news(connection, game))
        ledger.announce(news)
        await store.add_news(connection, game, ledger.news)

    await database.atomically(work)
    return news_view(news)


async def remove_news(database: Database, game: str, id: str, *, dry_run: bool = False) -> NewsView:
    removed = await database.atomically(lambda connection: store.delete_news(connection, game, id), dry_run=dry_run)
    if removed is None:
        raise Problem("unknown_news", f"The game has no news with the id {id}. List its news to find the id.", 404)
    return news_view(removed)


def expiry_job(database: Database) -> Job:
    async def step() -> None:
        games = await database.call(store.games_with_expired_news)
        for game in games:
            await database.atomically(partial(store.drop_expired_news, game=game))

    return Job("news expiry", step, idle_s=30)
