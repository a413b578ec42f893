"""Reads a request's query and body into its form. Every route passes through here.

An unknown field is refused where ignoring it could do harm: in the query of any request that is not a GET, in the
body of an admin's, and anywhere if it looks like a wish for privacy or for a dry run.
"""

from collections.abc import Sequence
from typing import Any, NoReturn

from pydantic import BaseModel, ValidationError

from regulars.errors import Problem
from regulars.wire import body as wire_body
from regulars.wire.faults import describe
from regulars.wire.unknown_fields import (
    asks_for_privacy,
    is_dry_run,
    names_the_asker,
    narrows_a_read,
    says_no,
    unknown_fields,
)

Parameters = Sequence[tuple[str, str]]


def read_form(
    form: type[BaseModel], parameters: Parameters, raw_body: bytes, *, from_query: bool, changes: bool, is_admin: bool
) -> BaseModel:
    body = wire_body.decode(raw_body) if raw_body else {}
    body = {} if body in ([], None) else body  # Luau writes an empty table as [].
    if not isinstance(body, dict):
        _refuse("The body should be an object.")
    dry_run = _dry_run([*parameters, *body.items()], form) if changes else {}
    query = _query(parameters, changes)
    body = {name: value for name, value in body.items() if not is_dry_run(name)}
    given, elsewhere = (query, body) if from_query else (body, query)
    if not form.__pydantic_root_model__:  # A root model keeps its nulls, which can mean "unset".
        given = {name: value for name, value in given.items() if value is not None}
    for name, value in elsewhere.items():
        if value is not None:
            wrong, right = ("body", "query") if from_query else ("query", "body")
            _refuse(f"{name[:64]} is not known in the {wrong}, so nothing was changed. Fields go in the {right} here.")
    is_strict = changes and (is_admin or from_query)
    try:
        read = form.model_validate(given | dry_run)
    except ValidationError as error:
        # A misspelt field explains a missing one.
        if not form.__pydantic_root_model__:
            _check_unknown(given, form.model_construct(), is_strict)
        _refuse(describe(error))
    _check_unknown(given, read, is_strict)
    return read


def _check_unknown(given: dict[str, Any], read: BaseModel, is_strict: bool) -> None:
    for path, name, value in unknown_fields(given, read):
        if asks_for_privacy(name, value):
            _refuse(f"{path} cannot make anything private here. Only a line takes private_to and left_out.")
        if narrows_a_read(name, value):
            _refuse(f"{path} is not taken here. Only context, recall, reply and prompt take both talk and apart.")
        if is_strict or (names_the_asker(name) and "speaker_id" in read.__pydantic_fields__):
            known = ", ".join(read.__pydantic_fields__) or "no fields"
            _refuse(f"{path} is not a known field, so nothing was changed. This request takes {known}.")


def _query(parameters: Parameters, changes: bool) -> dict[str, str]:
    query: dict[str, str] = {}
    for name, value in parameters:
        if is_dry_run(name):
            continue
        if changes and query.get(name, value) != value:
            _refuse(f"{name[:64]} is given twice.")
        if value or name == "server_id":  # It is empty in Studio.
            query[name] = wire_body.clean_text(value)
        elif changes:
            _refuse(f"{name[:64]} has no value, so nothing was changed.")
    return query


def _dry_run(fields: Sequence[tuple[str, Any]], form: type[BaseModel]) -> dict[str, bool]:
    """Count it in the query or the body, however it is spelt, unless every mention of it says no."""
    if not any(value == "" or not says_no(value) for name, value in fields if is_dry_run(name)):
        return {}
    if "dry_run" not in form.__pydantic_fields__:
        _refuse("This request has no dry_run, so nothing was changed.")
    return {"dry_run": True}


def _refuse(message: str) -> NoReturn:
    raise Problem("bad_request", message) from None
