import { describe, expect, test } from "vitest";
import { lintFixture } from "../../support/fixture.ts";
import { check, hook, SPELLINGS, suite, withScript } from "./suite.ts";

const found = (files, release = "0.10.2") =>
  lintFixture(files, { release }).filter(({ rule }) => rule.startsWith("import-"));
const kinds = (files, release) => found(files, release).map(({ rule, severity }) => `${rule} ${severity}`);

const [GONE, SUSPECT, LOST] = [["import-missing error"], ["import-missing warning"], ["import-not-in-container error"]];
const UP = "import os, sys\nsys.path.insert(0, os.path.dirname(os.path.dirname(__file__)))\n";
const WITHOUT_LIB = { "tests/area/_shared/lib.py": undefined, "tests/area/_shared/libs.py": "" };

describe.each(SPELLINGS)("a module that is reached through %s", (name, script) => {
  test("is found at the pin, and lost in a lone copy", () => {
    expect(kinds(withScript(script))).toEqual([]);
    expect(kinds(withScript(script), "0.12.16")).toEqual(LOST);
  });

  test("is missed once it is deleted", () => {
    expect(kinds(withScript(script, WITHOUT_LIB))).toEqual(name === "the folder of the module" ? SUSPECT : GONE);
  });
});

test("the message names the script, the module, the folder and a near name", () => {
  const [{ message, start }] = found(withScript(`${UP}from _shared.lib import ok`, WITHOUT_LIB));
  expect(message).toBe(
    "check.py imports _shared.lib, which is not in ../_shared, so the check fails. Did you mean libs?",
  );
  expect(start).toEqual({ line: 5, column: 60 });
});

test.each([
  ["in turn", "from _shared import gone"],
  ["by a relative import", "from .gone import x"],
  [
    "by its path",
    "import importlib.util, os\nimportlib.util.spec_from_file_location('g', os.path.dirname(__file__) + '/gone.py')",
  ],
])("a module's own imports are followed: %s", (_, lib) => {
  const [finding] = found(withScript(`${UP}import _shared.lib`, { "tests/area/_shared/lib.py": lib }));
  expect(finding.message).toMatch(/^lib.py (imports|loads) \S*gone/);
});

test("modules that import each other end", () => {
  const files = { "tests/area/a/one.py": "import two", "tests/area/a/two.py": "import one\nimport _gone" };
  expect(kinds(withScript("import one", files))).toEqual(GONE);
});

test.each([
  ["a package that is installed", "import requests, some_library"],
  ["a popular package after an idle folder", `${UP}import yaml`],
  ["a package beside one that the folder gives", `${UP}import _shared.lib\nimport some_library`],
  ["try", `${UP}try:\n    import _shared.gone\nexcept ImportError:\n    pass`],
  ["suppress", `${UP}import contextlib\nwith contextlib.suppress(ImportError):\n    import _shared.gone`],
  ["TYPE_CHECKING", `${UP}from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import _shared.gone`],
  ["an unknown condition", `${UP}if len(sys.argv) > 1:\n    import _shared.gone`],
  ["a function that is not called", `${UP}def later():\n    import _shared.gone`],
  ["an early return", `${UP}def main():\n    if sys.argv:\n        return\n    import _shared.gone\nmain()`],
  ["an unknown folder", `${UP}sys.path.insert(0, sys.argv[1])\nimport _gone`],
  ["an unknown variable", `${UP}sys.path.insert(0, os.environ["OTHER"])\nimport _gone`],
  ["a folder of the machine", `${UP}sys.path.append("/opt/tools")\nimport _gone`],
  ["the agent's work", `${UP}sys.path.insert(0, os.getcwd())\nimport _gone`],
  ["a stub", `${UP}sys.modules["_gone"] = sys\nimport _gone`],
  ["a text that looks like code", `${UP}TEMPLATE = """\nimport _gone\n"""\n# import _gone`],
  ["a loop without end", `${UP}while True:\n    sys.path.append(".")\nimport _gone`],
  ["a value that doubles", `${UP}top = ["."]\nfor _ in range(60):\n    top = top + top\nsys.path += top\nimport _gone`],
  ["a private module of Python's own", "import _csv, _decimal"],
  [
    "a stub of a mock",
    `${UP}from unittest import mock\nwith mock.patch.dict(sys.modules, _gone=sys):\n    import _gone`,
  ],
  ["a statement that does not parse", `${UP}sys.path.insert(0, ?)\nimport _gone`],
])("nothing is missed with %s", (_, script) => {
  expect(kinds(withScript(script))).toEqual([]);
});

test.each([
  ["what __init__.py defines", "from _shared import helper", { "tests/area/_shared/__init__.py": "helper = 1" }],
  ["a compiled module", "import _shared.fast", { "tests/area/_shared/fast.cpython-313-x86_64-linux-gnu.so": "" }],
  ["a folder of data that is named like a package", "import docker.types", { "tests/area/docker/Dockerfile": "" }],
])("nor is %s", (_, statement, files) => {
  expect(kinds(withScript(UP + statement, files))).toEqual([]);
});

test.each([
  ["another name for the list", "search = sys.path\nsearch.append(SUB)"],
  ["another name for it in an import", "from sys import path as search\nsearch.append(SUB)"],
  ["__import__", '__import__("sys").path.append(SUB)'],
  ["a method", "class Paths:\n    def add():\n        sys.path.append(SUB)\nPaths.add()"],
  ["a lambda", "add = lambda folder: sys.path.append(folder)\nadd(SUB)"],
  ["a function that is handed on", "list(map(sys.path.append, [SUB]))"],
  ["a comprehension", "[sys.path.append(each.path) for each in os.scandir(HERE)]"],
  ["a conditional expression", "sys.path.append(SUB) if sys.argv else None"],
  ["global", "def move():\n    global HERE\n    HERE = SUB\nmove()\nsys.path.append(HERE)"],
  ["with", "import contextlib\nwith contextlib.nullcontext(SUB) as HERE:\n    sys.path.append(HERE)"],
  ["a variable that it sets", 'os.environ["TASK_DIR"] = SUB\nsys.path.append(os.environ["TASK_DIR"])'],
  ["an archive", 'sys.path.append(HERE + "/modules.zip")'],
])("a folder that is added through %s raises no alarm", (_, steps) => {
  const script = `import os, sys\nHERE = os.path.dirname(__file__)\nSUB = HERE + "/sub"\n${steps}\nimport _inner`;
  expect(kinds(withScript(script, { "tests/area/a/sub/_inner.py": "", "tests/area/a/modules.zip": "" }))).toEqual([]);
});

test("a package that the task installs is neither missed nor lost", () => {
  const task = `sandbox: { python: { env_packages: [Some-Library] } }\n${check("python3 $TASK_DIR/check.py")}`;
  const script = { "tests/area/a/check.py": `${UP}import some_library` };
  expect(kinds(suite(task, script))).toEqual([]);
  expect(kinds(suite(task, { ...script, "tests/area/some_library.py": "" }), "0.12.16")).toEqual([]);
});

describe("the ways to start Python", () => {
  const files = { "tests/area/a/check.py": "import _shared.gone", "tests/area/a/_shared/lib.py": "" };

  test.each([
    'python -u -X utf8 "$TASK_DIR/check.py" --flag',
    "A=1 timeout 20 python3.13 ${TASK_DIR}/check.py | tail -1",
    "uv run $TASK_DIR/check.py",
    "uv run --no-project --with pyyaml python $TASK_DIR/check.py",
    'timeout -k 5 20 /usr/bin/env python3 "${TASK_DIR:-.}/check.py"',
    "$TASK_DIR/check.py",
    "cd $TASK_DIR && python3 check.py",
    "bash -c 'python3 $TASK_DIR/check.py'",
    "PYTHONPATH=$TASK_DIR python3 -m check",
    "export PYTHONPATH=$TASK_DIR:$PYTHONPATH; python3 -c 'import check'",
    "python3 -c \"import sys; sys.path.insert(0, '$TASK_DIR'); import check\"",
    "python3 - <<'EOF'\nimport os, sys\nsys.path.insert(0, os.environ['TASK_DIR'])\nimport check\nEOF",
  ])("%s", (command) => {
    expect(kinds(suite(check(command), files))).toEqual(GONE);
  });

  test.each([
    "PYTHONPATH=$OTHER python3 $TASK_DIR/check.py",
    "PYTHONPATH=${PYTHONPATH:-$OTHER} python3 $TASK_DIR/check.py",
    "cp -r $OTHER/_shared $TASK_DIR && python3 $TASK_DIR/check.py",
    ". ./env.sh; python3 $TASK_DIR/check.py",
    "cd $OTHER && python3 check.py",
    "pytest $TASK_DIR/check.py",
    "cat $TASK_DIR/check.py",
  ])("nothing is known of %s", (command) => {
    expect(kinds(suite(check(command), files))).toEqual([]);
  });

  test("a command that may go on is not said to fail", () => {
    expect(found(suite(check("python3 $TASK_DIR/check.py || make"), files))[0].message).toContain("so it stops there");
  });

  test("runpy does not put the script's folder on the path", () => {
    const command = "python3 -c \"import os,runpy;runpy.run_path(os.path.join(os.environ['TASK_DIR'],'check.py'))\"";
    const script = { "tests/area/a/check.py": `${UP}import _shared.lib` };
    expect(kinds(suite(check(command), script))).toEqual([]);
    expect(kinds(suite(check(command), script), "0.11.0")).toEqual(LOST);
  });

  test("under cmd.exe", () => {
    const config = { "task-lint.yaml": "runs: [{ os: windows }]", "tests/nightly.yaml": undefined };
    expect(kinds(suite(check("python %TASK_DIR%\\check.py"), { ...files, ...config }))).toEqual(GONE);
  });
});

describe("a staged script", () => {
  const staged = (step) =>
    suite(`sandbox: { template_sources: [{ type: template_dir, path: setup, mount_point: setup }] }\n${step}`, {
      "tests/area/a/setup/seed.py": `${UP}from _shared.lib import ok`,
    });

  test("has only what is staged with it", () => {
    expect(found(staged(hook("python3 setup/seed.py")))[0].message).toContain("which nothing stages in the sandbox");
  });

  test("may have been mended by the agent", () => {
    expect(kinds(staged(check("python3 setup/seed.py")))).toEqual([]);
  });

  test("may get it from an earlier hook", () => {
    expect(kinds(staged(`${hook("cp -r $ROOT/tests/area/_shared .")}\n  - command: python3 setup/seed.py`))).toEqual(
      [],
    );
  });
});

describe("in the container", () => {
  const script = `${UP}from _shared.lib import ok`;

  test("a mount alone does not help a script that looks above the copy, and with PYTHONPATH it does", () => {
    const mount = "sandbox: { docker: { extra_mounts: [$ROOT/tests/area/_shared:$ROOT/tests/area/_shared] } }\n";
    const files = { "tests/area/a/check.py": script };
    expect(kinds(suite(mount + check("python3 $TASK_DIR/check.py"), files), "0.12.16")).toEqual(LOST);
    expect(
      kinds(suite(mount + check("PYTHONPATH=$ROOT/tests/area python3 $TASK_DIR/check.py"), files), "0.12.16"),
    ).toEqual([]);
  });

  test("a module in the task's folder, a tempdir task and a guarded import lose nothing", () => {
    expect(kinds(withScript("import own", { "tests/area/a/own.py": "" }), "0.12.16")).toEqual([]);
    const task = `sandbox: { driver: tempdir }\n${check("python3 $TASK_DIR/check.py")}`;
    expect(kinds(suite(task, { "tests/area/a/check.py": script }), "0.12.16")).toEqual([]);
    expect(kinds(withScript(`${UP}try:\n  import _shared.lib\nexcept Exception:\n  pass`), "0.12.16")).toEqual([]);
  });

  test("nor does a script that ends well without its helpers, or that stops before it imports its own", () => {
    const guard = (status) =>
      `import os, sys\nup = os.path.dirname(__file__) + "/.."\nif not os.path.isdir(up + "/_shared"):\n    sys.exit(${status})\nsys.path.append(up)\n`;
    expect(kinds(withScript(`${guard(0)}import _shared.lib`), "0.12.16")).toEqual([]);
    expect(kinds(withScript(`${guard(1)}import own`, { "tests/area/a/own.py": "" }), "0.12.16")).toEqual([]);
  });

  test("a folder under a variable stays until the plugin is no longer mounted whole", () => {
    const [, underVariable] = SPELLINGS.find(([name]) => name === "a declared variable");
    expect(kinds(withScript(underVariable), "0.12.7")).toEqual([]);
    expect(kinds(withScript(underVariable), "0.12.8")).toEqual(LOST);
  });

  test("the reference is a lone copy too", () => {
    const task = `reference: { directory: ref }\n${check("python3 $REFERENCE_DIR/check.py")}`;
    expect(
      kinds(suite(task, { "tests/area/a/ref/check.py": `${UP}import own`, "tests/area/a/own.py": "" }), "0.12.16"),
    ).toEqual(LOST);
  });

  test("a script that is itself lost is one finding", () => {
    const files = suite(check("python3 $ROOT/tests/area/b/check.py"), { "tests/area/b/check.py": script });
    const rules = lintFixture(files, { release: "0.12.16" }).map(({ rule }) => rule);
    expect(rules.filter((rule) => rule.includes("container"))).toEqual(["path-not-in-container"]);
  });
});
