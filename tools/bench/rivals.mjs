import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { REPOSITORY } from "./measure.mjs";

const TOOLS = join(process.env.TASK_LINT_TOOLS ?? join(homedir(), ".cache/task-lint-tools"), "bench");
const ASK = `import json, os, sys
from coder_eval.models import TaskDefinition
print(json.dumps([sys.executable, os.environ["PYTHONPATH"], TaskDefinition.model_json_schema()]))`;

/** Installs what we compare with. The two schema checkers get pydantic's own export of the task schema. */
export function rivals(release, scratch) {
  const [python, PYTHONPATH, schema] = JSON.parse(
    execFileSync(join(REPOSITORY, "tools/oracle/with-release"), [release, "-c", ASK]),
  );
  const schemaFile = join(scratch, "task.schema.json");
  writeFileSync(schemaFile, JSON.stringify(schema));

  const checkJsonSchema = join(TOOLS, "python/bin/check-jsonschema");
  if (!existsSync(checkJsonSchema)) {
    execFileSync(python, ["-m", "venv", join(TOOLS, "python")]);
    execFileSync(join(TOOLS, "python/bin/pip"), ["install", "--quiet", "check-jsonschema"]);
  }
  const yamlServer = join(TOOLS, "node_modules/yaml-language-server/bin/yaml-language-server");
  if (!existsSync(yamlServer)) execFileSync("npm", ["install", "--prefix", TOOLS, "yaml-language-server@1.25.0"]);

  return {
    schemaFile,
    yamlServer: [process.execPath, yamlServer, "--stdio"],
    plan: ({ root, experiment, variables }, tasks) => ({
      command: [
        python,
        "-c",
        "from coder_eval.cli import app; app()",
        "plan",
        ...(experiment ? ["-e", experiment] : []),
        ...tasks,
      ],
      cwd: root,
      env: { PYTHONPATH, ...variables },
    }),
    checkJsonSchema: ({ root }, tasks) => ({
      command: [checkJsonSchema, "--schemafile", schemaFile, ...tasks],
      cwd: root,
    }),
  };
}
