"""The OpenAPI document, generated from the routes' models."""

import inspect
import re
from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import JsonSchemaMode
from starlette.responses import Response

from regulars.http.api import Operation

Schema = dict[str, Any]
_NEEDS = {"open": "No key", "game": "Game key", "admin": "Admin key"}


class ErrorDetail(BaseModel):
    code: str
    message: str


class Error(BaseModel):
    error: ErrorDetail


def describe_api(operations: Sequence[Operation]) -> Schema:
    documented = [operation for operation in operations if operation.documented]
    schemas, definitions = _schemas(documented)
    paths: dict[str, Schema] = defaultdict(dict)
    for operation in documented:
        paths[operation.path][operation.method.lower()] = _describe(operation, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Regulars", "version": version("regulars")},
        "paths": dict(paths),
        "components": {"schemas": definitions, "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }


def _schemas(operations: Sequence[Operation]) -> tuple[dict[Any, Schema], Schema]:
    wanted: list[tuple[Any, JsonSchemaMode]] = [(Error, "serialization")]
    wanted += [(each.form, "validation") for each in operations if each.form and not each.takes_query]
    wanted += [(each.answer, "serialization") for each in operations if _answers_json(each)]
    inputs = [(kind, mode, TypeAdapter[Any](kind)) for kind, mode in dict.fromkeys(wanted)]
    schemas, definitions = TypeAdapter.json_schemas(inputs, ref_template="#/components/schemas/{model}")
    return dict(schemas), definitions["$defs"]


def _answers_json(operation: Operation) -> bool:
    return not (inspect.isclass(operation.answer) and issubclass(operation.answer, Response))


def _describe(operation: Operation, schemas: dict[Any, Schema]) -> Schema:
    def content(kind: Any, mode: JsonSchemaMode) -> Schema:
        return {"content": {"application/json": {"schema": schemas[kind, mode]}}}

    summary, _, description = (inspect.getdoc(operation.handler) or "").partition("\n\n")
    answer = content(operation.answer, "serialization") if _answers_json(operation) else {}
    described = {
        "operationId": operation.handler.__name__,
        "summary": summary,
        "description": description,
        "tags": [_NEEDS[operation.access]],
        "security": [] if operation.access == "open" else [{"key": []}],
        "parameters": _parameters(operation),
        "responses": {
            "200": {"description": "Done.", **answer},
            "default": {"description": "Refused, or failed.", **content(Error, "serialization")},
        },
    }
    if operation.upload:
        described["requestBody"] = {
            "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
        }
    elif operation.form and not operation.takes_query:
        described["requestBody"] = content(operation.form, "validation")
    return described


def _parameters(operation: Operation) -> list[Schema]:
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string", "minLength": 1}}
        for name in re.findall(r"{(\w+)}", operation.path)
    ]
    if operation.form and operation.takes_query:
        form = operation.form.model_json_schema()
        parameters += [
            {"name": name, "in": "query", "required": name in form.get("required", ()), "schema": schema}
            for name, schema in form["properties"].items()
        ]
    return parameters
