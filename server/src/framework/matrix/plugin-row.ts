import { faked, type MatrixRow, NO_AGENT, real } from "./cells.ts";

/**
 * Where a SKILL.md lies under a plugin's path. One file may have several shapes.
 * - `nested`: `skills/<name>/`, and no manifest names another path.
 * - `undeclared`: the same, but the manifest names other paths.
 * - `declared`: at or right under a path that the manifest names.
 * - `grouped`: one folder deeper than any of these, or than `bare`.
 * - `bare`: `<name>/`, with no skills under `skills/`.
 * - `beside`: `<name>/`, with skills under `skills/` too.
 * - `single`: the path is the skill's own folder.
 */
export type SkillShape = "nested" | "undeclared" | "declared" | "grouped" | "bare" | "beside" | "single";

/** What can be wrong with the front matter of a SKILL.md. */
export type SkillFlaw = "no front matter" | "no description" | "no name" | "invalid YAML" | "a byte order mark";

export interface PluginData {
  /** The shapes whose skills the model is told of. */
  readonly shapes: readonly SkillShape[];
  /** The flaws that keep a skill out of that list. */
  readonly skips: readonly SkillFlaw[];
  /** The model is not told of a skill with `disable-model-invocation: true`. */
  readonly hidesManualSkills: boolean;
  readonly dropsHooks: boolean;
  readonly firstOnly: boolean;
  readonly losesRelativePath: boolean;
}

const SKILLS_ONLY = {
  state: "partial",
  dropsHooks: true,
  note: "Loads the skills only, not agents, commands or hooks.",
} as const;

const ON_CODEX = {
  ...SKILLS_ONLY,
  shapes: ["nested", "undeclared", "bare", "beside"],
  skips: ["no front matter", "no description", "a byte order mark"],
} as const;

const SEARCHES_DEEP = {
  ...SKILLS_ONLY,
  shapes: ["nested", "declared", "grouped", "bare", "single"],
  evidence: real("agents/_skills.py::_plugin_skill_dirs"),
} as const;

export const plugins: MatrixRow<PluginData> = {
  "claude-code": [
    {
      state: "honored",
      shapes: ["nested", "undeclared", "declared", "single"],
      skips: ["no front matter", "no description"],
      hidesManualSkills: true,
      note: "Loads the whole plugin, or the folder of one skill.",
      evidence: real("utils.py::process_plugins"),
    },
  ],
  codex: [
    {
      ...ON_CODEX,
      losesRelativePath: true,
      note: "Loads the skills only, and none from a relative path.",
      evidence: real("_setup_skills"),
    },
    { ...ON_CODEX, since: "0.12.14", evidence: real("_collect_skills") },
  ],
  antigravity: [
    {
      ...SKILLS_ONLY,
      shapes: ["nested", "undeclared", "bare"],
      skips: ["no front matter", "invalid YAML"],
      hidesManualSkills: true,
      evidence: real("_resolve_skills_paths"),
    },
  ],
  opencode: [{ ...SEARCHES_DEEP, skips: ["no front matter", "no description", "no name"] }],
  pi: [{ ...SEARCHES_DEEP, skips: ["no front matter", "no description", "invalid YAML"], hidesManualSkills: true }],
  delegate: [
    {
      ...SKILLS_ONLY,
      shapes: ["nested", "undeclared"],
      firstOnly: true,
      note: "Loads skills/ of the first plugin only.",
      evidence: faked("_resolve_bundled_skills_path"),
    },
  ],
  none: NO_AGENT,
};
