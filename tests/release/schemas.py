"""Flattens JSON and JSON Schema into one entry for each field, and says how a later entry breaks an earlier one."""

import re

_LEAST = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_MOST = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
_JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}


def schema_fields(schema, document, path):
    """Gives {path: rules}. The members of a union share their paths."""
    fields = {}

    def visit(node, path, required=False, seen=()):
        rules = fields.setdefault(path, {})
        rules |= {name: node[name] for name in ("default", *_LEAST, *_MOST) if node.get(name) is not None}
        if required:
            rules["required"] = True
        if (reference := node.get("$ref")) and reference not in seen:
            target = document
            for part in reference.split("/")[1:]:
                target = target[part]
            visit(target, path, seen=(*seen, reference))
        choices = node.get("enum") or ([node["const"]] if "const" in node else [])
        types = [node["type"]] if isinstance(node.get("type"), str) else node.get("type")
        for name, values in (("types", types), ("choices", choices)):
            if values:
                rules[name] = sorted({*rules.get(name, ()), *values})
        for member in (*node.get("anyOf", ()), *node.get("oneOf", ()), *node.get("allOf", ())):
            visit(member, path, seen=seen)
        for name, inner in node.get("properties", {}).items():
            visit(inner, f"{path}.{name}", name in node.get("required", ()), seen)
        for keyword, suffix in (("items", "[]"), ("additionalProperties", ".*")):
            if isinstance(node.get(keyword), dict):
                visit(node[keyword], path + suffix, seen=seen)

    visit(schema, path)
    return fields


def value_fields(value, path):
    """Gives {path: rules} for a value. A key that is an id becomes `*`."""
    fields = {}

    def visit(node, path):
        rules = fields.setdefault(path, {})
        if node is not None:
            rules["types"] = sorted({*rules.get("types", ()), _JSON_TYPES[type(node)]})
        for name, inner in node.items() if isinstance(node, dict) else ():
            visit(inner, f"{path}.{'*' if re.fullmatch(r'[0-9]+|npc:.*', name) else name}")
        for inner in node if isinstance(node, list) else ():
            visit(inner, f"{path}[]")

    visit(value, path)
    return fields


def input_breaks(then, now):
    """What a caller could send must still be taken, and mean the same."""
    found = _gone(then, now)
    for path, rules in now.items():
        was = then.get(path)
        parent = re.sub(r"[. ][^. ]*$", "", path)
        if rules.get("required") and not (parent not in then if was is None else was.get("required")):
            found.append(f"{path} is now required")
        if was is None:
            continue
        found += [
            f"{path} no longer takes {each!r}"
            for name in ("types", "choices")
            for each in was.get(name, ())
            if name in rules and each not in rules[name] and not (each == "integer" and "number" in rules[name])
        ]
        found += [
            f"{path} has a tighter {name}"
            for name in (*_LEAST, *_MOST)
            if name in rules
            and (name not in was or (rules[name] > was[name] if name in _LEAST else rules[name] < was[name]))
        ]
        found += _changed(path, was, rules, ("default", "is"))
    return found


def output_breaks(then, now):
    """What a caller could read must still be there, with the same type."""
    found = _gone(then, now)
    for path in then.keys() & now.keys():
        was, rules = then[path], now[path]
        if was.get("required") and not rules.get("required"):
            found.append(f"{path} may now be absent")
        if "types" in was and not {*rules.get("types", ())} <= {*was["types"]}:
            found.append(f"{path} was {was['types']}, and is {rules['types']}")
        lost = {*was.get("choices", ())} - {*rules.get("choices", was.get("choices", ()))}
        found += [f"{path} is never {each!r} now" for each in sorted(lost)] + _changed(path, was, rules, ("is",))
    return found


def _gone(then, now):
    return [f"{path} is gone" for path in then if path not in now]


def _changed(path, was, rules, names):
    return [
        f"{path}: {name} was {was[name]!r}, and is {rules.get(name)!r}"
        for name in names
        if name in was and was[name] != rules.get(name)
    ]
