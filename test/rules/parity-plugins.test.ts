import { join } from "node:path/posix";
import { expect, test } from "vitest";
import { pluginAt, skillsOn } from "../../server/src/framework/plugins.ts";
import { frameworkFor } from "../../server/src/project/shared-layers.ts";
import { FLAWS, PLUGIN_FILES, SHAPES } from "../probes/plugins.ts";
import { checkRule, openFixture, ROOT } from "../support/fixture.ts";

const skill = (folder, head = "name: a\ndescription: A skill.") =>
  `# file: ${join("kit", folder)}/SKILL.md\n---\n${head}\n---\n`;
const manifest = (json) => `# file: kit/.claude-plugin/plugin.json\n${JSON.stringify(json)}\n`;
const fixture = (files, level = "") =>
  `agent: { plugins: [{ type: local, path: $KIT }] } ${level && `#! ${level}`}\n${files}# file: task-lint.yaml\nvariables: { KIT: kit }`;

test.each([
  [skill("."), ["claude-code", "opencode", "pi"], ""],
  [skill("."), ["antigravity"], "error"],
  [skill("skills/group/a"), ["opencode", "pi"], ""],
  [skill("skills/group/a"), ["claude-code"], "error"],
  [skill("skills/a") + skill("skills/group/b"), ["claude-code", "pi"], "warning"],
  [skill("skills/a") + skill("skills/retired/b"), ["claude-code"], "info"],
  [skill("skills/a") + skill("skills/a/examples/b"), ["claude-code", "pi"], ""],
  [skill("skills/a") + skill("template"), ["claude-code", "codex"], ""],
  [skill("skills/a") + manifest({ skills: "./skills/" }), ["claude-code", "codex", "pi"], ""],
  [skill("skills/a") + manifest({ skills: ["./skills/a"] }), ["claude-code", "codex", "pi"], ""],
  [skill("skills/a") + manifest({ skills: "./gone" }), ["claude-code", "codex", "pi"], ""],
  [skill("skills/a") + skill("own/b") + manifest({ skills: "./own" }), ["claude-code"], ""],
  [skill("skills/a") + skill("own/b") + manifest({ skills: "./own" }), ["claude-code", "pi"], "warning"],
  [skill("own/b") + manifest({ skills: "./own" }), ["codex"], "error"],
  [skill("test/fixtures") + manifest({ name: "commands-only" }), ["claude-code"], ""],
  ["# file: kit/skills/a/SKILL.md\nGreet.\n---\nname: a\n---\n", ["claude-code"], "warning"],
  [skill("skills/a", "{ name: a, description: A skill. }"), ["claude-code", "opencode"], ""],
  [skill("skills/a", "  name: a\n  description: A skill."), ["claude-code", "opencode"], ""],
  [skill("skills/a", "name:\ta\ndescription: A\tskill.\nwhen: 2024-13-45"), ["pi", "antigravity"], ""],
  [skill("skills/a", "name: a"), ["codex"], "warning"],
  [skill("skills/a", "name: a"), ["antigravity"], ""],
  [skill("skills/a", "name: a\ndescription: Use it: often."), ["pi"], "warning"],
  [skill("skills/a", "name: a\ndescription: Use it: often."), ["claude-code"], ""],
  [skill("skills/a", "name: a\r\ndescription: >\r\n  Use it: often.\r"), ["pi"], ""],
])("plugin-not-loaded on %j under %j is %j", (files, types, level) => {
  checkRule("plugin-not-loaded", fixture(files, level), { types });
});

const TABLE = { hooks: { Stop: [{ hooks: [{ type: "command", command: "make" }] }] } };
const hooks = (file, table = TABLE) => `# file: kit/${file}\n${JSON.stringify(table)}\n`;
const HOOKS = hooks("hooks/hooks.json");

test.each([
  [HOOKS, ["claude-code", "codex"], "warning"],
  [manifest({ hooks: "./own.json" }) + hooks("own.json"), ["claude-code", "pi"], "warning"],
  [manifest({ hooks: ["./gone.json"] }), ["claude-code", "pi"], ""],
  [manifest(TABLE), ["claude-code", "pi"], "warning"],
  [hooks("hooks/hooks.json", { hooks: { Stop: [] } }), ["claude-code", "pi"], ""],
  [HOOKS, ["codex"], "info"],
  [HOOKS, ["claude-code"], ""],
  [skill("skills/a"), ["claude-code", "codex"], ""],
])("plugin-hooks-dropped on %j under %j is %j", (files, types, level) => {
  checkRule("plugin-hooks-dropped", fixture(files, level), { types });
});

test("skillsOn gives the skills that a harness lists", () => {
  const { workspace } = openFixture(
    fixture(skill("skills/a") + skill("skills/group/b") + skill("c") + skill("skills/d", "name: d")),
  );
  const framework = frameworkFor(workspace, undefined, "0.12.16");
  const names = (harness) => skillsOn(harness, `${ROOT}/kit`, framework)?.map(({ name }) => name);
  expect(["claude-code", "codex", "antigravity", "pi", "other"].map(names)).toEqual([
    ["a"],
    ["a", "c"],
    ["a", "d"],
    ["a", "b"],
    undefined,
  ]);
});

test("the plugins that the real programs are tried with have the shapes and flaws that they are named for", () => {
  const { workspace } = openFixture(
    Object.fromEntries(Object.entries(PLUGIN_FILES).map(([path, text]) => [join(path), text])),
  );
  const skillIn = (plugin, name) =>
    pluginAt(workspace, `${ROOT}/${plugin}`).skills.find((each) => each.name === `zz-${name}`);
  for (const [shape, [plugin]] of Object.entries(SHAPES))
    expect(skillIn(plugin, shape)).toMatchObject({ shapes: [shape], flaws: [] });
  for (const [flaw, [name]] of Object.entries(FLAWS)) expect(skillIn("plain", name).flaws).toEqual([flaw]);
});
