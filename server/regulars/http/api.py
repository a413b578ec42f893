"""How a route is declared. Its annotations drive both the parsing of requests and the OpenAPI document."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_type_hints
from urllib.parse import unquote

import orjson
from pydantic import BaseModel, Field
from starlette.requests import Request
from starlette.responses import Response

from regulars.errors import Problem
from regulars.http.reading import read_form
from regulars.postgres.database import Database
from regulars.services.runtime import Runtime
from regulars.wire.body import unzipped_size
from regulars.wire.fields import Form, label, participant_id
from regulars.wire.unknown_fields import is_dry_run

LARGE_BODY = 64 * 1024

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
Access = Literal["open", "game", "admin"]
Handler = Callable[..., Awaitable[Any]]
_Handler = TypeVar("_Handler", bound=Handler)
_Value = TypeVar("_Value")


class DryRunForm(Form):
    dry_run: bool = Field(default=False, description="Say what would be done, and change nothing.")


@dataclass(slots=True)
class Call:
    """One request whose key has been checked. On an open route, `game` is empty."""

    request: Request
    runtime: Runtime
    game: str = ""
    is_admin: bool = False
    body: bytes = b""

    @property
    def database(self) -> Database:
        return self.runtime.database

    @property
    def npc(self) -> str:
        return self.path("npc_id", label)

    @property
    def participant(self) -> str:
        return self.path("id", participant_id)

    async def parse(self, read: Callable[[], _Value], *, slow: bool = False) -> _Value:
        """Do work that grows with the body. For a large one it runs on a thread, so that other requests go on."""
        return await asyncio.to_thread(read) if slow or unzipped_size(self.body) > LARGE_BODY else read()

    def path(self, name: str, read: Callable[[str], _Value]) -> _Value:
        try:
            return read(unquote(self.request.path_params[name]))
        except ValueError as error:
            raise Problem("bad_request", f"{name} in the path {error}.") from None


@dataclass(frozen=True, slots=True)
class Operation:
    method: Method
    path: str
    access: Access
    handler: Handler
    form: type[BaseModel] | None
    answer: Any
    documented: bool
    upload: bool  # Its form is the query, and its handler reads the body as it arrives.

    @property
    def takes_query(self) -> bool:
        return self.upload or self.method in ("GET", "DELETE")

    async def run(self, call: Call) -> Response:
        has_schemas = self.form is not None and "actions" in self.form.__pydantic_fields__
        form = await call.parse(lambda: self._read(call), slow=has_schemas)
        answer = await (self.handler(call, form) if self.form else self.handler(call))
        return answer if isinstance(answer, Response) else as_json(answer)

    def _read(self, call: Call) -> BaseModel:
        parameters = call.request.query_params.multi_items() if call.request.scope["query_string"] else ()
        body = call.body
        if self.access == "open" and not self.form:  # The webhook's sender chooses its fields, and signs the bytes.
            parameters, body = [each for each in parameters if is_dry_run(each[0])], b""
        return read_form(
            self.form or Form,
            parameters,
            body,
            from_query=self.takes_query,
            changes=self.method != "GET",
            is_admin=self.access == "admin",
        )


@dataclass(slots=True)
class Routes:
    operations: list[Operation] = field(default_factory=list)

    def add(
        self, method: Method, path: str, access: Access, *, documented: bool = True, upload: bool = False
    ) -> Callable[[_Handler], _Handler]:
        """Register `async def handler(call: Call, form: SomeForm) -> SomeAnswer` as a route. `form` is optional."""

        def register(handler: _Handler) -> _Handler:
            hints = get_type_hints(handler)
            self.operations.append(
                Operation(method, path, access, handler, hints.get("form"), hints["return"], documented, upload)
            )
            return handler

        return register


def whole_number(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) <= 18):
        raise ValueError("should be a whole number")
    return int(text)


def as_json(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(orjson.dumps(value, default=_plain), status, headers, "application/json")


def _plain(value: Any) -> Any:
    return value.model_dump(mode="json") if isinstance(value, BaseModel) else list(value)
