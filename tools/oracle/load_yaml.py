"""Reads one JSON text a line, and prints what PyYAML's safe_load makes of it as the content of a file."""

import io
import json
import sys
from typing import Any

import yaml


def typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {"mapping": [[typed(key), typed(item)] for key, item in value.items()]}
    if isinstance(value, set):
        return {"set": sorted(typed(item) for item in value)}
    if isinstance(value, list | tuple):
        return [typed(item) for item in value]
    if isinstance(value, bytes):
        return f"binary {value.decode(errors='replace')}"
    kind = {"str": "string", "NoneType": "null", "datetime": "date"}.get(type(value).__name__, type(value).__name__)
    return f"{kind} {value}"


for line in sys.stdin:
    try:
        answer = {"value": typed(yaml.safe_load(io.StringIO(json.loads(line), newline=None).read()))}
    except Exception as error:
        answer = {"error": " ".join(str(getattr(error, "problem", None) or error).split())}
    print(json.dumps(answer))
