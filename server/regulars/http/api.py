"""How a route is declared. Its annotations drive both the parsing of requests and the OpenAPI document."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_type_hints
from urllib.parse import unquote

import orjson
from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import Response

from regulars.errors import Problem
from regulars.services.runtime import Runtime
from regulars.wire import body as wire_body
from regulars.wire.faults import describe
from regulars.wire.fields import Form, label, participant_id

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
    def npc(self) -> str:
        return self.path("npc_id", label)

    @property
    def participant(self) -> str:
        return self.path("id", participant_id)

    def path(self, name: str, read: Callable[[str], _Value]) -> _Value:
        try:
            return read(unquote(self.request.path_params[name]))
        except ValueError as error:
            raise Problem("bad_request", f"{name} in the path {error}.") from None


Delay = Callable[[Call], Awaitable[None]]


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
    delay: Delay | None  # Awaited before the request is admitted, so it holds nothing meanwhile.

    @property
    def takes_query(self) -> bool:
        return self.upload or self.method in ("GET", "DELETE")

    async def run(self, call: Call) -> Response:
        answer = await (self.handler(call, self._read(call, self.form)) if self.form else self.handler(call))
        return answer if isinstance(answer, Response) else as_json(answer)

    def _read(self, call: Call, form: type[BaseModel]) -> BaseModel:
        # An empty value counts as absent, except for `server_id`, which is empty in Studio.
        parameters = call.request.query_params.items() if call.request.scope["query_string"] else ()
        query = {name: wire_body.clean_text(value) for name, value in parameters if value or name == "server_id"}
        body = wire_body.decode(call.body) if call.body else {}
        given = query if self.takes_query else body
        if "dry_run" in form.__pydantic_fields__ and isinstance(given, dict):
            given = _dry_run_in(query) | _dry_run_in(body) | given
        try:
            return form.model_validate(_without_nulls(given, form))
        except ValidationError as error:
            raise Problem("bad_request", describe(error)) from None


@dataclass(slots=True)
class Routes:
    operations: list[Operation] = field(default_factory=list)

    def add(
        self,
        method: Method,
        path: str,
        access: Access,
        *,
        documented: bool = True,
        upload: bool = False,
        delay: Delay | None = None,
    ) -> Callable[[_Handler], _Handler]:
        """For `async def handler(call: Call, form: SomeForm) -> SomeAnswer`, where `form` is optional."""

        def register(handler: _Handler) -> _Handler:
            hints = get_type_hints(handler)
            self.operations.append(
                Operation(method, path, access, handler, hints.get("form"), hints["return"], documented, upload, delay)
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


def _dry_run_in(fields: Any) -> dict[str, Any]:
    """It counts in the query or the body, however spelt. Ignoring it would delete what the caller meant to keep."""
    named = fields.items() if isinstance(fields, dict) else ()
    values = [value for name, value in named if name.lower() in ("dry_run", "dry-run", "dryrun")]
    return {"dry_run": values[0]} if values else {}


def _without_nulls(given: Any, form: type[BaseModel]) -> Any:
    """`null` means absent, and `[]` is Luau's empty object. A root model gets its nulls, as they can mean "unset"."""
    if given == []:
        return {}
    if isinstance(given, dict) and not form.__pydantic_root_model__:
        return {name: value for name, value in given.items() if value is not None}
    return given
