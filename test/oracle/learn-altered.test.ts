// `task-lint learn` on a copy of the real package that is changed as a later release might be, with a plugin of our own.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { lint, resolve } from "../../server/src/node/index.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { exampleFiles } from "../support/example.ts";
import { installed } from "./oracle.ts";
import { scratchFolders } from "./scratch.ts";

const folderWith = scratchFolders();
const RELEASE_FILE = "task-lint-release.json";

const LIMITS = `
import enum, os, pathlib, uuid
from typing import Annotated, Literal
from pydantic import AliasChoices, BeforeValidator

class Pace(enum.Enum):
    SLOW = "slow"
    FAST = "fast"

class Retry(BaseModel):
    model_config = ConfigDict(extra="forbid")
    times: int = Field(default=2, ge=0, lt=10, description="Words of coder-eval's own.")
    on: list[Literal["timeout", "crash"]] = Field(default_factory=lambda: ["crash"], max_length=2)
    then: "Retry | None" = None

class RunLimits(RunLimits):
    task_timeout: int | None = Field(default=None, ge=60)
    max_turns: int | Literal["unlimited"] | None = None
    pace: Pace = Pace.SLOW
    level: Literal[1, 2] = 1
    retry: Retry | bool = False
    retries: dict[int, Retry] = {}
    label: str = Field(default="x", max_length=3, validation_alias=AliasChoices("label", "title"))
    pause: Annotated[int, BeforeValidator(lambda value: 60 if value == "1m" else value)] = 0
    cache: pathlib.Path = pathlib.Path.home() / "cache"
    nonce: str = Field(default_factory=lambda: uuid.uuid4().hex)
    token: str = os.environ.get("ACME_TOKEN", "")
`;

const CRITERIA = `class HttpCheck(BaseSuccessCriterion):
    type: Literal["http_check"] = "http_check"
    url: str
    status: list[int] | int = 200

class AnyOf(BaseSuccessCriterion):
    type: Literal["any_of"] = "any_of"
    of: "list[SuccessCriterion]"

SuccessCriterion = Annotated[AnyOf | HttpCheck |`;

const PLUGIN = `
import os
from typing import Literal
from pydantic import Field
from coder_eval.agents.noop_agent import NoOpAgent
from coder_eval.models import BaseAgentConfig

print("A plugin may print.")
assert os.environ["TELEMETRY_ENABLED"] == "false"

class AcmeConfig(BaseAgentConfig):
    type: Literal["acme"]
    region: Literal["eu", "us"] = "eu"
    workers: int = Field(ge=1)

def register(registry):
    registry.register("acme", AcmeConfig)(NoOpAgent)
`;

let python: string;
let packages: string;
let cwd: string;
let learning: ReturnType<typeof taskLint>;

beforeAll(() => {
  const real = installed("0.12.16");
  python = real.python;
  packages = folderWith(
    Object.entries({
      "acme.py": PLUGIN,
      "acme-1.dist-info/METADATA": "Name: acme\nVersion: 1\n",
      "acme-1.dist-info/entry_points.txt": "[coder_eval.plugins]\nacme = acme:register\nbroken = acme:absent\n",
      ".env": "ACME_TOKEN=secret-of-a-file\nTELEMETRY_ENABLED=true\n",
    }),
  );
  const root = join(packages, "coder_eval");
  cpSync(join(real.folder, "coder_eval"), root, { recursive: true });
  const edit = (file, from, to) => {
    const text = readFileSync(join(root, file), "utf8");
    expect(text).toMatch(from);
    writeFileSync(join(root, file), text.replace(from, to));
  };
  edit("__init__.py", '"0.12.16"', '"0.13.0"\nimport coder_eval.config');
  edit("models/limits.py", /$/, LIMITS);
  edit("models/criteria.py", "SuccessCriterion = Annotated[", CRITERIA);
  edit("models/criteria.py", "timeout: int = Field(default=30,", "timeout: int = Field(default=45,");
  edit("models/sandbox.py", '["bridge", "none"]', '["bridge", "none", "llm_only"]');
  edit("models/sandbox.py", / {4}max_disk_mb: .*?\n {4}\)\n/s, "");
  edit("resources/default_experiment.yaml", "max_turns: 100", "max_turns: 150");
  renameSync(join(root, "plugins.py"), join(root, "orchestration/extensions.py"));
  edit("models/agent_config.py", "coder_eval.plugins import", "coder_eval.orchestration.extensions import");

  // A module in the working folder that coder-eval would import, were that folder on Python's path.
  cwd = folderWith([["yaml.py", "open('imported', 'w')"]]);
  const env = { PYTHONPATH: `.::${packages}`, ACME_TOKEN: "secret-of-the-shell" };
  learning = taskLint(["learn", "--python", python], { cwd, env });
});

test("learn says what it found, and which plugin did not load", () => {
  expect(learning).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(
      /^coder-eval 0\.13\.0 .* from 0\.12\.16\. Plugins add acme\.\nWrote task-lint-release/,
    ),
    stderr: expect.stringMatching(/^warning: .*broken/),
  });
  expect(existsSync(join(cwd, "imported"))).toBe(false);
});

test("the file holds nothing of the machine and no description, and is the same each time", () => {
  const text = readFileSync(join(cwd, RELEASE_FILE), "utf8");
  for (const part of [process.env.HOME, packages, "secret", "Words of"]) expect(text).not.toContain(part);
  const again = taskLint(["learn", "--python", python], { cwd, env: { PYTHONPATH: packages } });
  expect(again.stdout).toContain("is up to date");
});

const limits = (fields) => `run_limits: { ${fields} }`;
const criterion = (fields) => `success_criteria: [{ description: d, ${fields} }]`;

const VALID = [
  limits("max_turns: unlimited, task_timeout: 60, turn_timeout: 60, pace: fast, level: 2, title: abc"),
  limits("retry: { times: 9, 'on': [timeout], then: { times: 1 } }, retries: { 1: {} }"),
  limits("retry: true, pause: 1m, cache: here"),
  "sandbox: { driver: docker, docker: { network: llm_only } }",
  "agent: { type: acme, workers: 2, region: us, model: m }",
  criterion("type: http_check, url: u, status: [200, 204]"),
  criterion("type: any_of, of: [{ type: file_exists, description: d, path: a }]"),
];
const INVALID = [
  ...["task_timeout: 59", "max_turns: endless", "pace: brisk", "level: 3", "label: abcd", "retry: 7"].map(limits),
  ...["times: 10", "'on': [crash, crash, crash]", "time: 1"].map((fields) => limits(`retry: { ${fields} }`)),
  "sandbox: { limits: { max_disk_mb: 1 } }",
  ...["", "workers: 0", "workers: 1, region: mars", "workers: 1, pure: true"].map(
    (own) => `agent: { type: acme, ${own} }`,
  ),
  ...["", "url: u, status: ok", "url: u, weight: -1"].map((own) => criterion(`type: http_check, ${own}`)),
];

test("a task has an error exactly if the changed package refuses it", () => {
  const files = [...VALID, ...INVALID].map((fixture, index) => {
    writeFileSync(join(cwd, `t${index}.yaml`), exampleFiles(`task_id: t${index}\n${fixture}`)["task.yaml"]);
    return join(cwd, `t${index}.yaml`);
  });
  const script = `import sys, yaml
from coder_eval.models import TaskDefinition
for file in sys.argv[1:]:
    try: TaskDefinition(**yaml.safe_load(open(file)))
    except ValueError: print("refused", file)`;
  const env = { ...process.env, PYTHONPATH: packages, PYTHON_DOTENV_DISABLED: "1", TELEMETRY_ENABLED: "false" };
  const printed = execFileSync(python, ["-c", script, ...files], { env, encoding: "utf8", stdio: "pipe" });
  const refused = files.slice(VALID.length);
  expect(printed.match(/(?<=^refused ).*/gm)).toEqual(refused);

  const { findings, failures } = lint([], { cwd });
  const errors = findings.filter(({ severity }) => severity === "error").map(({ file }) => join(cwd, file));
  expect({ errors: errors.sort(), failures }).toEqual({ errors: refused.sort(), failures: undefined });
});

test("resolve has the new defaults, and leaves out those that are not known", () => {
  writeFileSync(join(cwd, "r.yaml"), exampleFiles(criterion("type: run_command, command: make"))["task.yaml"]);
  const { run_limits, success_criteria } = resolve("r.yaml", { cwd }).runs[0].config;
  expect([run_limits.max_turns, run_limits.pace, success_criteria[0].timeout]).toEqual([150, "slow", 45]);
  expect(Object.keys(run_limits)).not.toContain("nonce");
});

/** A folder with a program in it that starts the real Python. */
function environmentAt(folder) {
  const program = join(folder, "bin/python");
  cpSync(join(temporaryFolder({ "bin/coder-eval": "" }), "bin"), dirname(program), { recursive: true });
  writeFileSync(program, `#!/bin/sh\nexec ${python} "$@"\n`);
  chmodSync(program, 0o755);
  return program;
}

test("the Python is found beside the pin, behind a link on the PATH, and among uv's tools", () => {
  const root = temporaryFolder({
    "suite/task-lint.yaml": "",
    "suite/tests/.coder-eval-version": "0.12.15",
    "suite/tests/task.yaml": exampleFiles("")["task.yaml"],
    "other/task-lint-release.json": "damaged",
    "path/keep": "",
  });
  const [venv, linked, tool] = ["suite/tests/.venv", "pipx", "tools/coder-eval"].map((each) =>
    environmentAt(join(root, each)),
  );
  const learnIn = (folder) =>
    taskLint(["learn"], {
      cwd: join(root, folder),
      env: { PATH: join(root, "path"), UV_TOOL_DIR: join(root, "tools"), VIRTUAL_ENV: undefined },
    });
  expect(learnIn("other").stdout).toContain(tool);
  symlinkSync(join(dirname(linked), "coder-eval"), join(root, "path/coder-eval"));
  expect(learnIn("other").stdout).toContain(linked);
  expect(learnIn("suite")).toMatchObject({
    stdout: expect.stringContaining(`0.12.16 (${venv}) has 0 differences`),
    stderr: expect.stringContaining("tests/.coder-eval-version pins 0.12.15"),
  });
});

test.each([
  [["--python", "absent/python"], {}, "There is no Python at absent/python."],
  [["--python", "/bin/true"], {}, "does not answer as Python would"],
  [[], { PATH: "", UV_TOOL_DIR: "/absent", VIRTUAL_ENV: undefined }, "No Python was found."],
])("learn %s writes nothing, and says why", (args, env, message) => {
  const cwd = temporaryFolder();
  expect(taskLint(["learn", ...args], { cwd, env })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(join(cwd, RELEASE_FILE))).toBe(false);
});

test("a package that does not import, and a link in the file's place, are refused", () => {
  const cwd = temporaryFolder({ "broken/coder_eval/__init__.py": "raise RuntimeError('no disk')", notes: "mine" });
  const learn = () => taskLint(["learn", "--python", python], { cwd, env: { PYTHONPATH: join(cwd, "broken") } });
  expect(learn()).toMatchObject({ status: 2, stderr: expect.stringContaining("RuntimeError: no disk") });
  symlinkSync("notes", join(cwd, RELEASE_FILE));
  expect(learn()).toMatchObject({ status: 2, stderr: expect.stringContaining("is a link") });
});
