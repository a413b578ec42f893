"""Two plain designs to measure ingest against, on the same server, framework and driver. Neither checks a key."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import asyncpg
import orjson
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

NPCS = 100
ENTRIES_A_DOCUMENT = 1000

_SCHEMA = """
create table public.rows (npc text, server text, id text, body jsonb, primary key (npc, server, id));
create table public.documents (npc text primary key, document jsonb not null);
"""
_INSERT = """
insert into public.rows select npc, $1, id, body from unnest($2::text[], $3::text[], $4::jsonb[]) u (npc, id, body)
"""
_FILL = """
insert into public.documents
select npc, jsonb_build_object('journal', jsonb_agg(body))
from (select npc, body, row_number() over (partition by npc) as place from public.rows) numbered
where place <= $1 group by npc having count(*) = $1
"""
# The kindest form of the design: the document never leaves the database, and its oldest entry makes way.
_REWRITE = """
update public.documents set document = jsonb_set(document, '{journal}', ((document -> 'journal') - 0) || $2::jsonb)
where npc = $1
"""


async def one_insert(request: Request) -> Response:
    batch = orjson.loads(await request.body())
    rows = [(event.pop("npc_id"), event.pop("id"), orjson.dumps(event).decode()) for event in batch["events"]]
    await request.state.pool.execute(_INSERT, batch["server_id"], *zip(*rows, strict=True))
    return _answer(accepted=len(rows))


async def fill_documents(request: Request) -> Response:
    """From the rows that `one_insert` has stored."""
    done = await request.state.pool.execute(_FILL, ENTRIES_A_DOCUMENT)
    return _answer(documents=int(done.split()[-1]))


async def one_document(request: Request) -> Response:
    events = sorted(orjson.loads(await request.body())["events"], key=lambda event: event["npc_id"])
    rows = [(event.pop("npc_id"), orjson.dumps(event).decode()) for event in events]
    await request.state.pool.executemany(_REWRITE, rows)  # One transaction, in an order that cannot deadlock.
    return _answer(accepted=len(rows))


def _answer(**fields: int) -> Response:
    return Response(orjson.dumps(fields), media_type="application/json")


async def _no_reset(_: Any) -> None:
    """As in Regulars, which saves a round trip."""


@asynccontextmanager
async def _lifespan(_: Starlette) -> AsyncIterator[dict[str, Any]]:
    async with asyncpg.create_pool(os.environ["RIVALS_DATABASE_URL"], max_size=16, reset=_no_reset) as pool:
        await pool.execute(_SCHEMA)
        yield {"pool": pool}


app = Starlette(
    lifespan=_lifespan,
    routes=[
        Route("/v1/events", one_insert, methods=["POST"]),
        Route("/v1/rewrite", one_document, methods=["POST"]),
        Route("/fill", fill_documents, methods=["POST"]),
        Route("/readyz", lambda _: _answer()),
    ],
)
