"""Prints, as one line of JSON, what the installed coder-eval takes in a task and in an experiment.

`task-lint learn` runs this in the user's Python. framework/learned/facts.ts describes the paths and the facts.
"""

import sys

# Python puts the working folder first, where a checkout could shadow any module.
sys.path[:] = [entry for entry in sys.path if entry]

# ruff: noqa: E402
import importlib.metadata
import importlib.util
import json
import logging
import os
import re
import tempfile
from enum import Enum
from pathlib import Path, PurePath
from urllib.parse import quote

NOT_INSTALLED = 3
LONGEST_DEFAULT = 2000
SCALARS = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}
BOUNDS = {"ge": "min", "gt": "above", "le": "max", "lt": "below", "min_length": "minLength", "max_length": "maxLength"}
MODELS = ("model", "typed-dict", "dataclass")
CONVERTERS = ("function-before", "function-wrap", "function-plain")
OTHER_KEYS = {"ignore": "ignored", "allow": "kept"}


def find(name, usual_module):
    """One of coder-eval's names, from its usual module or else from the one that defines it now."""
    root = Path(sys.modules["coder_eval"].__file__).parent
    definition = re.compile(rf"^(?:(?:class|def) {name}\b|{name}\b[^=\n]*=)", re.MULTILINE)
    usual = root.joinpath(*usual_module.split("."))
    for file in [usual.with_suffix(".py"), *sorted(root.rglob("*.py"))]:
        if file.is_file() and definition.search(file.read_text(encoding="utf-8", errors="replace")):
            parts = [part for part in file.relative_to(root.parent).with_suffix("").parts if part != "__init__"]
            return getattr(importlib.import_module(".".join(parts)), name)
    return None


def require(name, usual_module):
    found = find(name, usual_module)
    if found is None:
        raise LookupError(f"this release has no {name}")
    return found


def step(name):
    return quote(str(plain(name)), safe="").replace(".", "%2E")


def plain(value):
    """A value as JSON holds it. It raises ValueError for any other, and for one that tells of this machine."""
    if isinstance(value, Enum):
        return plain(value.value)
    if isinstance(value, PurePath):
        return plain(value.as_posix())
    if isinstance(value, str):
        places = [Path.home(), Path(sys.prefix), Path.cwd(), Path(sys.modules["coder_eval"].__file__).parent]
        if any(len(place.parts) > 1 and place.as_posix() in value.replace("\\", "/") for place in places):
            raise ValueError("a path of this machine")
        return value
    if value is None or isinstance(value, (int, float)):
        return value
    if isinstance(value, dict):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        return [plain(item) for item in (value if isinstance(value, (list, tuple)) else sorted(value))]
    if hasattr(value, "model_fields_set"):
        return plain(dict(value)) if value.model_fields_set else {}
    raise ValueError("not plain data")


def default_facts(schema):
    """No fact for a default that is long, cannot be computed, or is not the same each time."""
    try:
        make = schema.get("default_factory", lambda: schema["default"])
        first, second = (json.dumps(plain(make()), allow_nan=False) for _ in range(2))
    except Exception:
        return {}
    return {"default": json.loads(first)} if first == second and len(first) <= LONGEST_DEFAULT else {}


def merge_facts(model, name):
    extra = getattr(getattr(model, "model_fields", {}).get(name), "json_schema_extra", None)
    marks = extra if isinstance(extra, dict) else {}
    strategy = "prepend" if marks.get("x_merge_append_order") == "reverse" else marks.get("x_merge_strategy")
    return {"merge": strategy} if strategy in ("append", "prepend", "replace") else {}


def keys_of(name, field, config):
    """The keys under which a field may be written, the main one first."""
    alias = field.get("validation_alias", name)
    paths = [[alias]] if isinstance(alias, str) else alias if isinstance(alias[0], list) else [alias]
    keys = [path[0] for path in paths]
    if name in keys or config.get("validate_by_name") or config.get("populate_by_name"):
        keys.insert(0, name)
    return list(dict.fromkeys(keys))


class Walk:
    """Turns pydantic's core schemas into a table of facts by path. They show more than its JSON Schemas do."""

    def __init__(self, harnesses):
        self.harnesses = harnesses
        self.table = {}
        self.definitions = {}

    def unwrap(self, schema, facts):
        """The schema inside defaults, validators and references. What they say goes into `facts`."""
        while True:
            kind = schema["type"]
            if kind in CONVERTERS:
                name = getattr(schema["function"]["function"], "__name__", "")
                facts.setdefault("converters", []).append(name)
            elif kind == "nullable":
                facts["nullable"] = True
            elif kind == "default":
                facts.update(default_facts(schema))
                facts.pop("required", None)
            elif kind == "definitions":
                self.definitions.update({each["ref"]: each for each in schema["definitions"]})

            if kind == "definition-ref":
                schema = self.definitions[schema["schema_ref"]]
            elif kind not in MODELS and "schema" in schema:
                schema = schema["schema"]
            else:
                return schema

    def add(self, path, schema, within=(), **facts):
        """`within` has the schemas around this one. One that holds itself takes anything the second time."""
        schema = self.unwrap(schema, facts)
        choices = self.choices_of(schema)
        identity = [each.get("cls") or id(each) for each in [self.unwrap(choice, {}) for choice in choices] or [schema]]
        self.table[path] = facts
        facts.update({"type": "any"} if identity in within else self.describe(path, schema, (*within, identity)))
        if facts["type"] == "any":
            facts.pop("nullable", None)
        if facts.get("merge") == "replace" and facts["type"] not in ("model", "mapping", "tagged"):
            del facts["merge"]

    def choices_of(self, schema):
        choices = schema.get("choices", [])
        if isinstance(choices, dict):
            return list({id(choice): choice for choice in choices.values()}.values())
        return [choice[0] if isinstance(choice, tuple) else choice for choice in choices]

    def describe(self, path, schema, within):
        kind = schema["type"]
        bounds = {name: schema[key] for key, name in BOUNDS.items() if type(schema.get(key)) in (int, float)}
        bounds = {name: bound for name, bound in bounds.items() if abs(bound) < float("inf")}
        if kind in SCALARS:
            finite = {"finite": True} if schema.get("allow_inf_nan") is False else {}
            return {"type": SCALARS[kind], **bounds, **finite}
        if kind in ("literal", "enum") and "missing" not in schema:
            options = schema.get("expected") or schema["members"]
            return {"type": "choice", "options": sorted(plain(options), key=json.dumps)}
        if kind in ("list", "set", "frozenset") or (kind == "tuple" and schema.get("variadic_item_index") == 0):
            items = schema.get("items_schema", {"type": "any"})
            self.add(f"{path}[]", items[0] if kind == "tuple" else items, within)
            return {"type": "list", **bounds}
        if kind == "dict":
            has_text_keys = self.unwrap(schema.get("keys_schema", {"type": "any"}), {})["type"] == "str"
            self.add(f"{path}.*", schema.get("values_schema", {"type": "any"}), within)
            return {"type": "mapping", **({} if has_text_keys else {"anyKeys": True})}
        if kind in MODELS:
            return self.model(path, schema, within)
        if kind == "tagged-union" and schema["discriminator"] == "type":
            for tag, choice in schema["choices"].items():
                self.add(f"{path}({step(tag)})", choice, within)
            return {"type": "tagged"}
        if kind in ("union", "tagged-union"):
            choices = sorted(self.choices_of(schema), key=lambda choice: self.unwrap(choice, {})["type"] != "str")
            for index, choice in enumerate(choices):
                self.add(f"{path}|{index}", choice, within)
            return {"type": "union"}
        return {"type": "any"}

    def model(self, path, schema, within):
        model, config = schema.get("cls"), schema.get("config", {})
        inner = schema if schema["type"] == "typed-dict" else self.unwrap(schema["schema"], self.table[path])
        if schema.get("root_model"):
            return self.describe(path, inner, within)
        if "fields" not in inner:
            return {"type": "any"}
        fields = inner["fields"]
        for name, field in fields.items() if isinstance(fields, dict) else [(each["name"], each) for each in fields]:
            key, *aliases = keys_of(name, field, config)
            facts = {**merge_facts(model, name), **({"aliases": aliases} if aliases else {})}
            if field.get("required", True):
                facts["required"] = True
            if key != "type" or not path.endswith(")"):
                self.add(f"{path}.{step(key)}", field["schema"], within, **facts)
        other_keys = OTHER_KEYS.get(inner.get("extra_behavior") or config.get("extra_fields_behavior", "ignore"))
        # An agent is declared as the base of all configs, and its type picks one from the registry.
        if schema["type"] == "model" and all(issubclass(each, model) for each in self.harnesses.values()):
            for tag, each in self.harnesses.items():
                self.add(f"{path}({step(tag)})", each.__pydantic_core_schema__, within if each is not model else ())
            return {"type": "tagged"}
        return {"type": "model", **({"otherKeys": other_keys} if other_keys else {})}


class Complaints(logging.Handler):
    """coder-eval logs a plugin that fails to load, and goes on without it."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self.texts = []

    def emit(self, record):
        self.texts.append(record.getMessage() + (f": {record.exc_info[1]!r}" if record.exc_info else ""))


def is_plugin(registration):
    classes = (registration.agent_class, registration.config_class)
    return not all(each.__module__.startswith("coder_eval.") for each in classes)


def describe():
    # coder-eval would load a .env file, which may hold secrets and may turn telemetry back on.
    if importlib.util.find_spec("dotenv"):
        importlib.import_module("dotenv").load_dotenv = lambda *args, **kwargs: False
    complaints = Complaints()
    logging.getLogger("coder_eval").addHandler(complaints)

    package = importlib.import_module("coder_eval")
    roots = {
        "task": require("TaskDefinition", "models.tasks"),
        "experiment": require("ExperimentDefinition", "models.experiment"),
    }
    require("ensure_plugins_loaded", "plugins")()
    registry = require("AgentRegistry", "agents.registry")
    registered = {kind: registry.get(kind) for kind in registry.list_kinds()}
    if not registered:
        raise LookupError("it registers no harness")

    harnesses = {kind: each.config_class for kind, each in registered.items()}
    walk = Walk(harnesses)
    for model in [*roots.values(), *harnesses.values()]:
        model.model_rebuild()
    for name, model in roots.items():
        walk.add(name, model.__pydantic_core_schema__)
    for alias, values in (find("NORMALIZED_CRITERION_ALIASES", "models.tasks") or {}).items():
        walk.table[f"task.success_criteria[]({step(alias)})"] = {"type": "alias", "sets": plain(values)}

    packaged = Path(require("DEFAULT_EXPERIMENT_PATH", "orchestration.experiment")).read_text(encoding="utf-8")
    return {
        "version": getattr(package, "__version__", None) or importlib.metadata.version("coder-eval"),
        "plugins": [kind for kind, each in registered.items() if is_plugin(each)],
        "packagedDefault": plain(importlib.import_module("yaml").safe_load(packaged).get("defaults") or {}),
        "fields": walk.table,
        "complaints": complaints.texts,
    }


if importlib.util.find_spec("coder_eval") is None:
    sys.exit(NOT_INSTALLED)
# Whatever a plugin prints goes to standard error.
answer = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
with tempfile.TemporaryDirectory() as empty:
    os.chdir(empty)
    try:
        print(json.dumps(describe()), file=answer, flush=True)
    finally:
        os.chdir(Path(empty).anchor)
