// Plugins with a skill of each shape and each flaw. A skill is called zz-<what it shows>.

export const skillText = (name, more = "") => `---\nname: zz-${name}\ndescription: A skill.\n${more}---\nGreet.\n`;

/** By shape: its plugin, and the folder in that plugin that holds the skill's own. */
export const SHAPES = {
  nested: ["plain", "skills"],
  grouped: ["plain", "skills/group"],
  beside: ["plain", "."],
  declared: ["manifested", "custom"],
  undeclared: ["manifested", "skills"],
  bare: ["bare", "."],
  single: ["zz-single", ".."],
};

export const FLAWS = {
  "no front matter": ["plain", "Greet.\n"],
  "no description": ["terse", "---\nname: zz-terse\n---\nGreet.\n"],
  "no name": ["nameless", "---\ndescription: The skill zz-nameless.\n---\nGreet.\n"],
  "invalid YAML": ["invalid", "---\nname: zz-invalid\ndescription: It does: things.\n---\nGreet.\n"],
  "a byte order mark": ["marked", `\uFEFF${skillText("marked")}`],
};

export const HOOK_OUTPUT = "zz-hooked";
const HOOKS = { SessionStart: [{ hooks: [{ type: "command", command: `echo ${HOOK_OUTPUT}` }] }] };

export const PLUGIN_FILES = {
  ...Object.fromEntries([
    ...Object.entries(SHAPES).map(([shape, [plugin, folder]]) => [
      `${plugin}/${folder}/zz-${shape}/SKILL.md`,
      skillText(shape),
    ]),
    ...Object.values(FLAWS).map(([name, text]) => [`plain/skills/zz-${name}/SKILL.md`, text]),
  ]),
  "plain/hooks/hooks.json": JSON.stringify({ hooks: HOOKS }),
  "manifested/.claude-plugin/plugin.json": JSON.stringify({ name: "manifested", skills: "./custom" }),
  "second/skills/zz-second/SKILL.md": skillText("second"),
  "second/skills/zz-manual/SKILL.md": skillText("manual", "disable-model-invocation: true\n"),
  "relative/skills/zz-relative/SKILL.md": skillText("relative"),
};

export const pluginsAt = (...paths) => paths.map((path) => ({ type: "local", path }));
export const absolute = (plugin) => `$PROBE_FOLDER/${plugin}`;
