"""The comparison behind the snapshots: each kind of break is found, and additions pass."""

import pytest

from tests.release.schemas import input_breaks, output_breaks, schema_fields, value_fields

LIMIT = {"type": "integer", "default": 20, "maximum": 200}
ROLE = {"enum": ["game", "admin"], "type": "string"}


def fields(required=("role",), **changes):
    properties = {name: each for name, each in ({"limit": LIMIT, "role": ROLE} | changes).items() if each}
    document = {"$defs": {"Form": {"type": "object", "properties": properties, "required": required}}}
    return schema_fields({"$ref": "#/$defs/Form"}, document, "body")


@pytest.mark.parametrize(
    ("now", "found"),
    [
        (fields(limit=None), "body.limit is gone"),
        (fields(limit=LIMIT | {"default": 10}), "body.limit: default was 20, and is 10"),
        (fields(limit=LIMIT | {"maximum": 100}), "body.limit has a tighter maximum"),
        (fields(limit=LIMIT | {"minimum": 1}), "body.limit has a tighter minimum"),
        (fields(limit=LIMIT | {"type": "string"}), "body.limit no longer takes 'integer'"),
        (fields(role=ROLE | {"enum": ["game"]}), "body.role no longer takes 'admin'"),
        (fields(["role", "limit"]), "body.limit is now required"),
        (fields(["role", "new"], new=ROLE), "body.new is now required"),
    ],
)
def test_a_request_that_would_fail_or_mean_something_else_is_a_break(now, found):
    assert input_breaks(fields(), now) == [found]


@pytest.mark.parametrize(
    ("now", "found"),
    [
        (fields(limit=None), "body.limit is gone"),
        (fields([]), "body.role may now be absent"),
        (fields(limit={"anyOf": [LIMIT, {"type": "null"}]}), "body.limit was ['integer'], and is ['integer', 'null']"),
        (fields(role=ROLE | {"enum": ["game", "owner"]}), "body.role is never 'admin' now"),
    ],
)
def test_an_answer_that_a_reader_would_trip_on_is_a_break(now, found):
    assert output_breaks(fields(), now) == [found]


def test_additions_pass():
    inner = {"type": "object", "properties": {"id": ROLE}, "required": ["id"]}
    now = fields(new=inner, limit=LIMIT | {"maximum": 500}, role=ROLE | {"enum": ["game", "admin", "viewer"]})
    assert input_breaks(fields(), now) == output_breaks(fields(), now) == []


def test_keys_are_compared_inside_lists_and_under_ids():
    then = value_fields({"people": {"101": [{"name": "Mira"}]}}, "json")
    assert output_breaks(then, value_fields({"people": {"7": [{"name": "Al", "age": 1}]}}, "json")) == []
    assert output_breaks(then, value_fields({"people": {"7": [{}]}}, "json")) == ["json.people.*[].name is gone"]
