import { matchRelease } from "../base/release.ts";
import { nonBlank, texts } from "../framework/fields/common.ts";
import { STATES } from "../framework/matrix/cells.ts";
import { BUILT_IN_HARNESSES, ROWS } from "../framework/matrix/matrix.ts";
import { anything, defaulted, dictionary, list, model, optional, required } from "../framework/schema/describe.ts";
import { boolean, oneOf, text, textWhere } from "../framework/schema/scalars.ts";
import type { Infer } from "../framework/schema/shapes.ts";

export const AS_WRITTEN = "as-written";

const globs = list(textWhere((glob) => glob === "" && "cannot be empty."));
const levels = dictionary(oneOf("error", "warning", "info", "off"));
const version = {
  ...textWhere((value) => !matchRelease(value) && "must be a version such as 0.12.16."),
  expected: "a version such as 0.12.16",
};

const run = model("a run", {
  name: optional(text, "What the team calls this run."),
  guessed: defaulted(boolean, false, "Which tasks it takes is not known, so the run proves nothing by itself."),
  experiment: optional(text, "The file given to `-e`. Unset means coder-eval's packaged default.", { role: "file" }),
  tasks: optional(globs, "The task files of this run. Unset means all."),
  "exclude-tasks": optional(globs, "Task files that this run leaves out."),
  tags: optional(texts, "The run takes tasks with any of these tags."),
  "exclude-tags": optional(texts, "The run leaves out tasks with any of these tags."),
  harnesses: optional(
    list(text, 1),
    "The values given to `--type`, one launch each. `as-written` is a launch without it.",
  ),
  "model-from-cli": defaulted(boolean, false, "`--model` is always given, so a model in the YAML never counts."),
  set: optional(dictionary(anything), "The values given to `-D`, by dotted path."),
  cwd: optional(text, "Where coder-eval is started. Relative plugin paths and mounts start there.", { role: "folder" }),
  os: defaulted(oneOf("linux", "windows"), "linux", "Where commands run: under `/bin/sh` or `cmd.exe`."),
});

const override = model("an override", {
  files: required(globs, "The files that these levels apply to."),
  rules: required(levels, "A level for each rule id."),
});

const state = oneOf(...STATES);
const fieldStates = model(
  "a harness's fields",
  Object.fromEntries(Object.keys(ROWS).map((name) => [name, optional(state, `What the harness does with ${name}.`)])),
);

const customHarness = model("a custom harness", {
  extends: optional(
    oneOf(...BUILT_IN_HARNESSES),
    "The built-in harness that it behaves like. Without one, unlisted fields are unknown.",
  ),
  fields: optional(fieldStates, "Where it differs."),
});

const EXPRESSION_DOC =
  "A JMESPath expression over the file as written. It can use `matches()`, `$task`, `$inherited`, `$path`, `$name`, `$folder` and `$folders`.";

const policy = model(
  "a policy",
  {
    id: required(text, "Its name in findings, rule levels and ignore comments."),
    message: required(nonBlank, "What a finding says."),
    on: defaulted(oneOf("task", "experiment"), "task", "The kind of file that it checks."),
    forbid: optional(text, `${EXPRESSION_DOC} A true result is a finding.`, { role: "jmespath" }),
    require: optional(text, `${EXPRESSION_DOC} A false or empty result is a finding.`, { role: "jmespath" }),
    each: optional(text, "The key path of a list to check item by item. The expression then sees one item."),
    at: optional(text, "The key path to report at; with `each`, inside the item."),
    files: optional(globs, "The files that it applies to. Unset means all."),
    exclude: optional(globs, "Files that it does not apply to."),
    severity: defaulted(oneOf("error", "warning", "info"), "error", "The level of its findings."),
  },
  { check: (setting, checker) => checker.exactlyOne(setting.get("forbid"), setting.get("require")) },
);

export const configShape = model("task-lint.yaml", {
  "coder-eval": optional(
    version,
    "The release to check against. Unset means the project's pin, or else the newest that we know.",
  ),
  include: optional(
    globs,
    "The folders or globs that hold tasks and experiments. Unset means whatever looks like one.",
  ),
  exclude: optional(globs, "Folders or globs to leave out."),
  variables: optional(dictionary(text), "Variables that name folders, so that paths under them can be checked."),
  "own-keys": optional(texts, "Top-level keys of a task that the team reads itself. They get no finding."),
  runs: optional(list(run), "The ways in which the suite is launched."),
  rules: optional(levels, "A level for each rule id."),
  overrides: optional(list(override), "Levels for some files. A later entry wins."),
  "custom-harnesses": optional(
    dictionary(customHarness),
    "What a plugin's harness honors. It also corrects a built-in one.",
  ),
  policies: optional(list(policy), "The team's own rules."),
  baseline: optional(text, "A file of known findings, which are not reported.", { role: "file" }),
});

export type Config = Infer<typeof configShape>;
export type RunConfig = Infer<typeof run>;
export type Policy = Infer<typeof policy>;
