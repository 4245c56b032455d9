"""The JSON Schema of problem.yaml. `python -m judge.formats.native.json_schema` prints it."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from judge.formats.native.schema import ProblemKeys


class _ForEditors(GenerateJsonSchema):
    """Leaves out what only describes the Python side: nulls, defaults and field titles."""

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def render() -> str:
    schema = ProblemKeys.model_json_schema(schema_generator=_ForEditors)
    for one_or_list in (schema["properties"][name] for name in ("validator", "stress")):
        listed = {key: one_or_list.pop(key) for key in ("type", "items")}
        one_or_list["anyOf"] = [listed["items"], listed]
    test = schema["$defs"]["TestKeys"]["properties"]
    for map_or_list in (schema["properties"]["files"], test["files"], test["output_files"]):
        mapping = {key: map_or_list.pop(key) for key in ("type", "additionalProperties")}
        map_or_list["anyOf"] = [{"type": ["string", "array"], "items": {"type": "string"}}, mapping]
    schema = {"$schema": _ForEditors.schema_dialect, **schema, "title": "problem.yaml"}
    return json.dumps(schema, indent=2) + "\n"


if __name__ == "__main__":
    print(render(), end="")
