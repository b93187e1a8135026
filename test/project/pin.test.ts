import { describe, expect, test } from "vitest";
import { NEWEST_RELEASE } from "../../server/src/base/release.ts";
import { pinAt } from "../../server/src/project/governing.ts";
import { folderPinnedBy } from "../../server/src/project/pin.ts";
import { applySplices } from "../../server/src/yaml/edit-layout.ts";
import { openFixture, ROOT } from "../support/fixture.ts";

const pinOf = (files, folder = "", flags = {}) => pinAt(openFixture(files, flags).workspace, ROOT + folder);
const poetry = (entry) => `[tool.poetry.group.test.dependencies]\nCoder_Eval = ${entry}`;
const WORKFLOW = ".github/workflows/e.yml";
const action = (tag, inputs = "") =>
  `jobs:\n  e:\n    steps:\n      - uses: UiPath/coder_eval@${tag}\n        with: { ${inputs} }\n`;

describe("the pin", () => {
  test.each([
    [".coder-eval-version", "0.11.2\n"],
    [".coder-eval-version", "\uFEFF# the release\r\nv0.11.2\r\n"],
    [
      "requirements.txt",
      "# coder-eval==0.9.0\nmy-coder-eval==0.9.1\nCoder_Eval[codex] == 0.11.2 ; python_version > '3'",
    ],
    ["dev-requirements.in", "coder-eval @ git+https://example.com/coder_eval.git@v0.11.2"],
    ["constraints.txt", "coder-eval===0.11.2"],
    ["pyproject.toml", '[project]\ndependencies = ["pytest==8.0.0", "coder-eval==0.11.2"]'],
    ["pyproject.toml", '[tool.poetry.dependencies]\ncoder-eval = { version = "0.11.2", extras = [] }'],
    ["Makefile", "CODER_EVAL_VERSION ?= 0.11.2"],
    ["GNUmakefile", "install:\n\tpip install 'coder-eval==0.11.2'"],
    [".github/workflows/e.yml", 'env:\n  CODER_EVAL_VERSION: "0.11.2"'],
    [".github/workflows/e.yaml", "steps:\n  - run: uvx coder-eval@0.11.2 run"],
    ["task-lint.yaml", 'coder-eval: "0.11.2"'],
    [".coder-eval-version", '"0.11.2"'],
    [".coder-eval-version", "  coder-eval[codex]==0.11.2  # until the move\n\n"],
    [".coder-eval-version", "CODER_EVAL_VERSION=0.11.2"],
    ["requirements/dev.txt", "Coder.Eval [codex, antigravity] ( == 0.11.2 )"],
    ["requirements.txt", "\uFEFFcoder-eval>=0.9,\\\r\n  ==0.11.2\r\n"],
    ["requirements.txt", "-e git+https://example.com/fork.git@v0.11.2#egg=coder_eval"],
    ["requirements.txt", "git+ssh://git@example.com/coder_eval.git@0.11.2"],
    ["pyproject.toml", "\uFEFF[project.optional-dependencies]\r\neval = [\r\n  'coder-eval==0.11.2', # ours\r\n]"],
    ["pyproject.toml", '[dependency-groups]\ndev = [{ include-group = "a" }, "coder-eval==0.11.2"]'],
    ["pyproject.toml", '[tool.uv.sources]\ncoder-eval = { git = "https://example.com/c", tag = "v0.11.2" }'],
    [
      "pyproject.toml",
      'project.dependencies = ["coder-eval==0.9.6"]\ntool.uv.override-dependencies = ["coder-eval==0.11.2"]',
    ],
    ["pyproject.toml", poetry('[{ version = "0.11.2", python = ">=3.13" }]')],
    ["Pipfile", '[dev-packages]\ncoder-eval = "==0.11.2"'],
    ["Makefile", "V := 0.11.2\ninstall:\n\tpip install coder-eval==$(V)"],
    ["justfile", "eval:\n  uvx --from coder-eval==0.11.2 coder-eval run"],
    ["Justfile", 'release := env("RELEASE", "0.11.2")\neval:\n  uvx coder-eval@{{ release }} run'],
    ["package.json", '{"description": "coder-eval==0.9.6", "scripts": {"eval": "uvx coder-eval@0.11.2 run"}}'],
    [WORKFLOW, "name: Since coder-eval==0.9.6\nenv:\n  CODER_EVAL_VERSION: ${{ inputs.release || '0.11.2' }}"],
    [WORKFLOW, action("v0.11.2")],
    [WORKFLOW, action("v0.11.2", "version: local")],
    [WORKFLOW, action("v0.12.16", 'version: "0.11.2"')],
    [WORKFLOW, `env: { V: 0.11.2 }\n${action("v0.12.16", 'version: "${{ env.V }}"')}`],
  ])("is found, with its place, in %s: %j", (name, text) => {
    const {
      release,
      file,
      spans: [span],
    } = pinOf({ [name]: text }, "/tasks/deep");
    expect([release, file, text.slice(span.start, span.end)]).toEqual(["0.11.2", `${ROOT}/${name}`, "0.11.2"]);
  });

  test.each([
    [
      "uv.lock",
      '[[package]]\nname = "click"\nversion = "0.9.0"\n\n[[package]]\nname = "coder-eval"\nversion = "0.11.2"',
    ],
    ["poetry.lock", '[[package]]\r\nname = "coder-eval"\r\nversion = "0.11.2"'],
    ["pylock.toml", '[[packages]]\nname = "coder-eval"\nversion = "0.11.2"'],
    ["Pipfile.lock", '{"default": {"coder-eval": {"hashes": [], "version": "==0.11.2"}}}'],
    [".venv/lib/python3.13/site-packages/coder_eval-0.11.2.dist-info/METADATA", ""],
    [".venv/Lib/site-packages/coder_eval-0.11.2.dist-info/METADATA", ""],
    ["requirements.txt", "coder-eval==0.11.2 \\\n  --hash=sha256:ab \\\n  --hash=sha256:cd\n  # via -r a.in"],
    ["requirements.txt", "coder-eval @ https://example.com/ab/coder_eval-0.11.2-py3-none-any.whl"],
    ["requirements.txt", Buffer.from("\uFEFFcoder-eval==0.11.2\r\n", "utf16le").toString()],
    [".coder-eval-version", Buffer.from("\uFEFF0.11.2\r\n", "utf16le").toString()],
    [WORKFLOW, action(`${"a".repeat(40)} # v0.11.2`)],
    [WORKFLOW, action("v0.11.2", "tasks: a.yaml")],
  ])("is found, with no place to rewrite, in %s", (name, text) => {
    expect(pinOf({ [name]: text })).toMatchObject({ release: "0.11.2", spans: undefined, whyKept: expect.any(String) });
  });

  test.each([
    ["requirements.txt", "coder-eval>=0.11.2"],
    ["requirements.txt", "coder-eval-extras==0.11.2"],
    ["Makefile", "# CODER_EVAL_VERSION = 0.11.2"],
    ["README.md", "coder-eval==0.11.2"],
    ["requirements.txt", "coder-eval @ git+https://example.com/coder_eval.git@main"],
    ["requirements.txt", "plugin @ git+https://example.com/coder-eval/plugin.git@v0.11.2"],
    ["pyproject.toml", '[project]\ndescription = "Ported from coder-eval==0.11.2"'],
    ["pyproject.toml", "[project\nname = 'broken, and none of our business'"],
    ["uv.lock", '[[package]]\nname = "a"\nversion = "0.11.2"\ndependencies = [\n  { name = "coder-eval" },\n]'],
    [WORKFLOW, action("v0")],
    [WORKFLOW, action("v0.11.2", 'version: "${{ vars.RELEASE }}"')],
  ])("is not read from %s: %j", (name, text) => {
    expect(pinOf({ [name]: text })).toMatchObject({ source: "assumed", release: NEWEST_RELEASE });
  });

  test.each([
    ["requirements.txt", "coder-eval~=0.9.3", "0.9.6"],
    ["requirements.txt", "coder-eval[codex] == 0.9.*", "0.9.6"],
    ["requirements.txt", "coder-eval>=0.9, <0.10, !=0.9.6", "0.9.5"],
    ["requirements.txt", "coder-eval<=0.11.2", "0.11.2"],
    ["pyproject.toml", 'project.dependencies = ["coder-eval (>=0.9,<0.11)"]', "0.10.2"],
    ["pyproject.toml", poetry('"^0.11.1"'), "0.11.7"],
    ["pyproject.toml", poetry('"0.9.*"'), "0.9.6"],
    ["pyproject.toml", poetry('"^0.8 || >=0.9 <0.11"'), "0.10.2"],
    [
      "pyproject.toml",
      'project.dependencies = ["coder-eval>=0.9"]\ntool.uv.constraint-dependencies = ["coder-eval<0.10"]',
      "0.9.6",
    ],
    [".coder-eval-version", "~=0.9.3", "0.9.6"],
    ["justfile", "eval:\n  uvx --from 'coder-eval==0.9.*' coder-eval run", "0.9.6"],
  ])("is the newest release of a range in %s: %j", (name, text, release) => {
    expect(pinOf({ [name]: text })).toMatchObject({ release, isRange: true });
  });

  test("has no place in a comment, in prose or in another package's version", () => {
    const text = (release) => `[project] # coder-eval==0.9.6
version = "0.9.6"
description = "coder-eval==0.9.6"
dependencies = ["other==0.9.6", "coder-eval==${release}"]
optional-dependencies.codex = ["coder-eval[codex]==${release}"]`;
    const { spans } = pinOf({ "pyproject.toml": text("0.9.6") });
    expect(
      applySplices(
        text("0.9.6"),
        spans.map((span) => ({ ...span, text: "0.12.16" })),
      ),
    ).toBe(text("0.12.16"));
  });

  test("is found through -r and -c, though they go in a circle", () => {
    const files = {
      "requirements.txt": "-r deps/a.txt\n-r missing.txt",
      "deps/a.txt": "-r ../requirements.txt\n--constraint=b.txt",
      "deps/b.txt": "coder-eval==0.11.2",
    };
    expect(pinOf(files)).toMatchObject({ release: "0.11.2", file: `${ROOT}/deps/b.txt`, spans: undefined });
  });

  test("is that of the plainest requirements file", () => {
    const files = { "requirements-old.txt": "coder-eval==0.9.6", "requirements.txt": "coder-eval==0.11" };
    expect(pinOf(files).release).toBe("0.11.0");
  });

  test.each([
    [".coder-eval-version", "banana\n", '.coder-eval-version: it holds "banana". Write one version'],
    [".coder-eval-version", "0.10.x", 'it holds "0.10.x"'],
    [".coder-eval-version", "1234567", 'it holds "1234567"'],
    [".coder-eval-version", "0.1.*", 'it holds "0.1.*"'],
    [".coder-eval-version", "# soon\n", "it is empty"],
    [".coder-eval-version", "<<<<<<< HEAD\n0.9.6\n=======\n0.10.2\n>>>>>>> b\n", "it has 5 lines"],
    ["pyproject.toml", '[project]\ndependencies = ["coder-eval==0.9.6" "a"]', "pyproject.toml:2: Invalid TOML"],
    ["package.json", '{"scripts": {"a": "uvx coder-eval@0.9.6",}}', "package.json: "],
  ])("is refused in %s: %j", (name, text, message) => {
    expect(() => pinOf({ [name]: text })).toThrow(message);
    expect(pinOf({ [name]: text, "task-lint.yaml": "coder-eval: 0.9.3" }).release).toBe("0.9.3");
  });

  test.each(["requirements/dev.txt", WORKFLOW, "justfile"])("in %s is that of the root", (name) => {
    expect(folderPinnedBy(`${ROOT}/${name}`)).toBe(ROOT);
  });

  test("is no range that allows the newest release, or that a pin above narrows", () => {
    expect(pinOf({ "requirements.txt": "coder-eval~=0.9" }).source).toBe("assumed");
    const under = (version) =>
      pinOf({ ".coder-eval-version": version, "a/requirements.txt": "coder-eval==0.9.*" }, "/a");
    expect([under("0.9.2").release, under("0.11.2").release]).toEqual(["0.9.2", "0.9.6"]);
  });

  test("comes from the flag, the config, the nearest folder and the most trusted file, in that order", () => {
    const files = {
      ".coder-eval-version": "0.9.0",
      "a/Makefile": "CODER_EVAL_VERSION=0.9.1",
      "a/requirements.txt": "coder-eval==0.9.2",
    };
    const configured = { ...files, "task-lint.yaml": "coder-eval: 0.9.3" };
    const pins = [
      pinOf(configured, "/a", { release: "0.9.4" }),
      pinOf(configured, "/a"),
      pinOf(files, "/a"),
      pinOf(files, "/b"),
    ];
    expect(pins.map(({ release }) => release)).toEqual(["0.9.4", "0.9.3", "0.9.2", "0.9.0"]);
  });

  test("is not looked for above the repository, or in the home folder", () => {
    expect(pinOf({ ".coder-eval-version": "0.9.0", "repo/.git": "" }, "/repo/tasks").source).toBe("assumed");
    expect(pinOf({ ".coder-eval-version": "0.9.0" }, "/work", { home: ROOT, cwd: `${ROOT}/work` }).source).toBe(
      "assumed",
    );
  });

  test.each([
    ["9.0.0", NEWEST_RELEASE, "newer"],
    ["0.7.0", "0.8.2", "older"],
    ["0.9.99", "0.9.6", "between"],
  ])("%s is checked as %s", (version, release, fit) => {
    expect(pinOf({ ".coder-eval-version": version })).toMatchObject({ version, release, fit });
  });
});
