"""Prints the JSON Schemas that pydantic exports for a task and an experiment, and the registered harnesses."""

import json

from coder_eval.agents.registry import AgentRegistry
from coder_eval.models import ExperimentDefinition, TaskDefinition
from coder_eval.plugins import ensure_plugins_loaded

ensure_plugins_loaded()
print(
    json.dumps(
        {
            "task": TaskDefinition.model_json_schema(),
            "experiment": ExperimentDefinition.model_json_schema(),
            "harnesses": sorted(AgentRegistry.list_kinds()),
        }
    )
)
