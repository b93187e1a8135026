import { describe, expect, test } from "vitest";
import { NEWEST_RELEASE } from "../../server/src/base/release.ts";
import { openFixture, ROOT } from "../support/fixture.ts";

const pinOf = (files, folder = "", flags = {}) => openFixture(files, flags).workspace.pinAt(ROOT + folder);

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
  ])("is found, with no place to rewrite, in %s", (name, text) => {
    expect(pinOf({ [name]: text })).toMatchObject({ release: "0.11.2", spans: undefined });
  });

  test.each([
    ["requirements.txt", "coder-eval>=0.11.2"],
    ["requirements.txt", "coder-eval-extras==0.11.2"],
    ["Makefile", "# CODER_EVAL_VERSION = 0.11.2"],
    ["README.md", "coder-eval==0.11.2"],
  ])("is not read from %s: %j", (name, text) => {
    expect(pinOf({ [name]: text })).toMatchObject({ source: "assumed", release: NEWEST_RELEASE });
  });

  test.each([
    ["requirements.txt", "coder-eval~=0.9.3", "0.9.6"],
    ["requirements.txt", "coder-eval[codex] == 0.9.*", "0.9.6"],
    ["requirements.txt", "coder-eval>=0.9, <0.10, !=0.9.6", "0.9.5"],
    ["requirements.txt", "coder-eval<=0.11.2", "0.11.2"],
    ["pyproject.toml", 'dependencies = ["coder-eval (>=0.9,<0.11)"]', "0.10.2"],
    ["pyproject.toml", 'coder-eval = "^0.11.1"', "0.11.7"],
  ])("is the newest release of a range in %s: %j", (name, text, release) => {
    expect(pinOf({ [name]: text })).toMatchObject({ release, isRange: true });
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
