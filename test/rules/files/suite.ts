import { dedent } from "../../../server/src/base/text.ts";

export const TASK = "tests/area/a/task.yaml";

/**
 * A task in tests/area/a/ under a docker experiment whose plugin is the whole repository. `files` adds or replaces files,
 * and removes those that it sets to undefined.
 */
export function suite(task, files = {}) {
  const all = {
    [TASK]: `task_id: a\ndescription: A.\ninitial_prompt: Go.\n${task}\n${task.includes("success_criteria") ? "" : "success_criteria: [{ type: file_exists, description: d, path: a }]\n"}`,
    "tests/nightly.yaml": experiment("nightly", "[~/.cloud:/.cloud:rw]"),
    "task-lint.yaml":
      "include: [tests]\nvariables: { ROOT: . }\nruns: [{ experiment: tests/nightly.yaml, cwd: tests }]\n",
    ".claude-plugin/plugin.json": "{}",
    "tests/area/_shared/lib.py": "ok = 1\n",
    ...files,
  };
  return Object.fromEntries(Object.entries(all).filter(([, text]) => text !== undefined));
}

export const experiment = (id, mounts, more = "") => `experiment_id: ${id}
variants: [{ variant_id: a }]
defaults:
  sandbox:
    driver: docker
    docker:
      image: own:1
      env_passthrough_extra: [ROOT]
      extra_mounts: ${mounts}
  agent: { plugins: [{ type: local, path: $ROOT }] }
${more}`;

export const hook = (command, key = "pre_run") => `${key}:\n  - command: ${JSON.stringify(command)}`;
export const check = (command, more = "") =>
  `success_criteria:\n  - { type: run_command, description: d, ${more}command: ${JSON.stringify(command)} }`;

/** A task that runs check.py from its own folder. */
export const withScript = (script, files = {}) =>
  suite(check("python3 $TASK_DIR/check.py"), { "tests/area/a/check.py": dedent(script), ...files });

const IMPORTS = "import os, sys\nfrom pathlib import Path\n";
const FROM_PACKAGE = "\nfrom _shared.lib import ok\n";

/** Ways to reach tests/area/_shared/lib.py from tests/area/a/check.py. */
export const SPELLINGS = Object.entries({
  dirname: "sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))",
  "a join with ..": 'sys.path.append(os.path.join(os.path.dirname(__file__), ".."))',
  pardir: "sys.path += [os.path.abspath(os.path.join(os.path.dirname(__file__), os.pardir))]",
  "a slice": "sys.path[:0] = [str(Path(__file__).parent.parent)]",
  parents: "sys.path.insert(\n    0,  # first\n    str(Path(__file__).resolve().parents[1]),\n)",
  "parents that the container does not have":
    'sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "tests" / "area"))',
  variables:
    'HERE = os.path.dirname(os.path.realpath(__file__))\nUP: str = HERE + "/.."\nif UP not in sys.path:\n    sys.path.insert(0, UP)',
  "an f-string": 'here = Path(__file__).parent\nsys.path.insert(0, f"{here}/..")',
  aliases: "import sys as _sys\nfrom os.path import dirname as up\n_sys.path.insert(0, up(up(__file__)))",
  addsitedir: "import site\nsite.addsitedir(Path(__file__).parents[1].as_posix())",
  "a while loop":
    'top = os.path.dirname(os.path.abspath(__file__))\nwhile top != os.path.dirname(top) and not os.path.isdir(os.path.join(top, "_shared")):\n    top = os.path.dirname(top)\nsys.path.insert(0, top)',
  "a for loop":
    'for folder in Path(__file__).resolve().parents:\n    if (folder / "_shared").is_dir():\n        sys.path.insert(0, str(folder))\n        break',
  next: 'top = next(p for p in Path(__file__).resolve().parents if (p / "_shared").exists())\nsys.path.insert(0, str(top))',
  "a function":
    'def find(start, name="_shared"):\n    for folder in [start, *start.parents]:\n        if (folder / name).is_dir():\n            return folder\n    raise SystemExit("not found")\n\n\nsys.path.insert(0, str(find(Path(__file__).parent)))',
  "a test that exits":
    'up = os.path.join(os.path.dirname(__file__), "..")\nif os.path.isdir(os.path.join(up, "_shared")):\n    sys.path.insert(0, up)\nelse:\n    sys.exit("no helpers")',
  "a declared variable": 'sys.path.insert(0, os.path.join(os.environ["ROOT"], "tests", "area"))',
  "a variable with a fallback":
    'top = (\n    os.path.join(os.environ["ROOT"], "tests/area")\n    if os.environ.get("ROOT")\n    else os.path.dirname(os.path.dirname(__file__))\n)\nsys.path.insert(0, top)',
  "a count of steps":
    'top = os.path.dirname(__file__)\nfor _ in range(6):\n    if "_shared" in os.listdir(top):\n        break\n    top = os.path.dirname(top)\nsys.path.insert(0, top)',
  "a search that may find nothing":
    'top = next((p for p in Path(__file__).parents if (p / "_shared").is_dir()), None)\nif top is None:\n    sys.exit("no helpers")\nsys.path.insert(0, str(top))',
  "a new list": "sys.path = [str(Path(__file__).parents[1]), *sys.path]",
  "a sum of lists": 'sys.path = sys.path + ["%s/.." % sys.path[0]]',
  "some of the parents": "sys.path.extend(map(str, Path(sys.argv[0]).parents[:2]))",
  unpacking: 'here, name = os.path.split(__file__)\nhere += "/.."\nsys.path.append ("{}/".format(here))',
  inspect: 'import inspect\nsys.path.append(inspect.getfile(inspect.currentframe()).rsplit("/", 2)[0])',
  chdir: 'os.chdir(os.path.expandvars("$TASK_DIR"))\nsys.path.append("..")',
  "a variable that is tested":
    'if "ROOT" in os.environ:\n    sys.path.append(os.environ["ROOT"].rstrip("/") + "/tests/area")',
  candidates:
    'for place in (os.path.dirname(os.path.dirname(__file__)), os.path.join(os.getenv("ROOT", ""), "tests", "area")):\n    if place and place not in sys.path:\n        sys.path.insert(0, place)',
})
  .map(([name, steps]) => [name, IMPORTS + steps + FROM_PACKAGE])
  .concat([
    [
      "the folder of the module",
      `${IMPORTS}sys.path.insert(0, str(Path(__file__).parent.with_name("_shared")))\nimport lib\n`,
    ],
    [
      "one line, with CRLF and a BOM",
      '\uFEFFimport sys, os; sys.path.insert(0, os.path.dirname(__file__) + "/.."); from _shared import lib\r\n',
    ],
    [
      "import_module",
      `${IMPORTS}import importlib\nsys.path.append(str(Path(__file__).parents[1]))\nimportlib.import_module("_shared.lib")\n`,
    ],
    [
      "a second try",
      `${IMPORTS}try:\n    import _shared.lib\nexcept ImportError:\n    sys.path.append(str(Path(__file__).parents[1]))\n    import _shared.lib\n`,
    ],
    [
      "a raised exit",
      `${IMPORTS}def main():\n    sys.path.insert(0, str(Path(__file__).parents[1]))\n    import _shared.lib\n\nraise SystemExit(main())\n`,
    ],
    [
      "main",
      `${IMPORTS}def main():\n    sys.path.insert(0, str(Path(__file__).parents[1]))\n    import _shared.lib\n\nif __name__ == "__main__":\n    sys.exit(main())\n`,
    ],
  ]);
