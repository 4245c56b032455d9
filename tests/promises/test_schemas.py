"""The published schemas keep all that a release's had. Other tests hold the schemas to the code."""

import json

from tests.support import ROOT


def facts(schema, node, at=""):
    """Each path with its types, its values and its required keys, whatever the classes are called."""
    if "$ref" in node:
        yield from facts(schema, schema["$defs"][node["$ref"].rpartition("/")[2]], at)
    for option in (*node.get("anyOf", ()), *node.get("oneOf", ())):
        yield from facts(schema, option, at)
    for name, child in node.get("properties", {}).items():
        yield from facts(schema, child, f"{at}/{name}")
    for child in (node.get("items"), node.get("additionalProperties")):
        if isinstance(child, dict):
            yield from facts(schema, child, f"{at}/*")
    kinds = node.get("type", [])
    yield from ((at, "type", kind) for kind in ([kinds] if isinstance(kinds, str) else kinds))
    yield from ((at, "value", value) for value in node.get("enum", ()))
    yield from ((at, "required", name) for name in node.get("required", ()))


def compare(release, name):
    """The release's facts, those that are gone, and those that are new about a path that it had."""
    schemas = (json.loads((top / "schemas" / name).read_bytes()) for top in (release, ROOT / "docs"))
    old, new = (set(facts(schema, schema)) for schema in schemas)
    paths = {at for at, _, _ in old}
    return old, old - new, {fact for fact in new - old if fact[0] in paths}


def test_every_field_of_results_json_keeps_its_type(release):
    old, gone, added = compare(release, "results.schema.json")
    assert ("/submissions/*/tests/*/runs/*/alone", "type", "boolean") in old
    assert not [fact for fact in gone if fact[1] != "required"]
    assert not [fact for fact in added if fact[1] != "value"]


def test_every_key_of_problem_yaml_takes_what_it_took(release):
    old, gone, added = compare(release, "problem.schema.json")
    assert ("/groups/*/scoring", "value", "product") in old
    assert not [fact for fact in gone if fact[1] != "required"]
    assert not [fact for fact in added if fact[1] == "required"]
