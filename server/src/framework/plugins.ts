import { basename, join, relative } from "pathe";
import { groupBy } from "../base/collections.ts";
import { attempt } from "../base/errors.ts";
import type { FileReader } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import { query } from "../base/query.ts";
import { childNode } from "../yaml/nodes.ts";
import { parseYaml } from "../yaml/parse.ts";
import type { Framework } from "./framework.ts";
import type { Cell } from "./matrix/cells.ts";
import type { PluginData, SkillFlaw, SkillShape } from "./matrix/plugin-row.ts";

/** What a plugin's folder holds, whichever harness loads it. */
export interface Plugin {
  readonly skills: readonly Skill[];
  readonly hasHooks: boolean;
}

export interface Skill {
  /** The name of its folder. */
  readonly name: string;
  /** Its SKILL.md, relative to the plugin. */
  readonly file: string;
  readonly shapes: readonly SkillShape[];
  readonly flaws: readonly SkillFlaw[];
  /** Its front matter has `allowed-tools`. */
  readonly asksForTools: boolean;
  /** Its front matter has `disable-model-invocation: true`. */
  readonly isManual?: boolean;
  /** The `name` of its front matter. */
  readonly title?: string;
}

const PLUGIN_MANIFEST = ".claude-plugin/plugin.json";

export const pluginAt = query(
  "plugin",
  ({ reader }, path: string): Plugin => {
    const folder = reader.realPath(path);
    const skills = [...groupBy(skillFoldersOf(folder, reader), ([skill]) => skill)].map(([skill, found]) => ({
      name: basename(skill),
      file: relative(folder, `${skill}/SKILL.md`),
      shapes: found.map(([, shape]) => shape),
      ...frontMatterOf(reader.read(`${skill}/SKILL.md`, LIMITS.yamlBytes).text),
    }));
    return { skills, hasHooks: hasHooks(folder, reader) };
  },
  // An edit to a skill's text then checks no task again.
  { fingerprint: (plugin) => JSON.stringify(plugin), isStored: true },
);

/** The skills that a plugin's folder gives the agent on a harness. Undefined where we do not know the harness's ways. */
export function skillsOn(harness: string, folder: string, framework: Framework): Skill[] | undefined {
  const cell = framework.matrix.cell("plugins", harness);
  return cell.shapes && pluginAt(framework, folder).skills.filter((skill) => isListed(skill, cell));
}

export function isListed(skill: Skill, cell: Cell<PluginData>): boolean {
  return isFound(skill, cell) && flawOn(skill, cell) === undefined;
}

/** Whether a harness looks where the skill lies. */
export function isFound(skill: Skill, { shapes }: Cell<PluginData>): boolean {
  return skill.shapes.some((shape) => shapes?.includes(shape));
}

/** The flaw for which a harness passes over a skill that it finds. */
export function flawOn({ flaws }: Skill, { skips }: Cell<PluginData>): SkillFlaw | undefined {
  return flaws.find((flaw) => skips?.includes(flaw));
}

function skillFoldersOf(plugin: string, reader: FileReader): (readonly [string, SkillShape])[] {
  const isSkill = (path: string): boolean => reader.kind(`${path}/SKILL.md`) === "file";
  const foldersIn = (path: string): string[] =>
    reader.list(path).flatMap(({ name, kind }) => (kind === "folder" && name[0] !== "." ? `${path}/${name}` : []));
  const skillsIn = (path: string): string[] => foldersIn(path).filter(isSkill);
  const groupedIn = (path: string): string[] =>
    foldersIn(path).flatMap((group) => (isSkill(group) ? [] : skillsIn(group)));
  const shaped = (shape: SkillShape, paths: string[]) => paths.map((path) => [path, shape] as const);

  const nested = `${plugin}/skills`;
  const declared = declaredSkillFolders(plugin, reader).filter((path) => reader.kind(path) === "folder");
  const roots = declared.length > 0 ? declared : reader.kind(nested) === "folder" ? [nested] : [];
  // A folder with a manifest and no place for skills is a plugin of other things, and is not searched.
  const isPlainFolder = roots.length === 0 && reader.kind(`${plugin}/${PLUGIN_MANIFEST}`) === undefined;
  if (roots.length === 0 && isSkill(plugin)) return shaped("single", [plugin]);
  return [
    ...shaped(declared.length > 0 ? "undeclared" : "nested", skillsIn(nested)),
    ...shaped(
      "declared",
      declared.flatMap((path) => (isSkill(path) ? [path] : skillsIn(path))),
    ),
    ...shaped("grouped", (isPlainFolder ? [plugin] : roots.filter((root) => !isSkill(root))).flatMap(groupedIn)),
    ...shaped(skillsIn(nested).length > 0 ? "beside" : "bare", skillsIn(plugin)),
  ];
}

/** A file that we cannot read is given the benefit of the doubt. */
function frontMatterOf(text: string | undefined): Pick<Skill, "flaws" | "asksForTools" | "isManual" | "title"> {
  if (text === undefined) return { flaws: [], asksForTools: false };
  const block = /^\s*---[ \t]*\r?\n(.*?)^---/ms.exec(text);
  const head = block?.index === 0 ? block[1] : undefined;
  if (head === undefined) return { flaws: ["no front matter"], asksForTools: false };
  // No harness reads it with PyYAML, which refuses a tab inside a line.
  const { root, problems } = parseYaml(head.replace(/(?<=\S)[ \t]+/g, " "), "yaml-1.2");
  // Most harnesses read invalid YAML line by line.
  const has = (key: string): boolean =>
    childNode(root, key) !== undefined || new RegExp(`^["']?${key}["']?[ \\t]*:`, "m").test(head);
  const flaws = [
    !has("description") && "no description",
    !has("name") && "no name",
    problems.length > 0 && "invalid YAML",
    text.startsWith("\uFEFF") && "a byte order mark",
  ] as const;
  return {
    flaws: flaws.filter((flaw) => flaw !== false),
    asksForTools: has("allowed-tools"),
    isManual: /^disable-model-invocation[ \t]*:[ \t]*true\b/m.test(head),
    title: /^name[ \t]*:[ \t]*["']?([\w.-]+)/m.exec(head)?.[1],
  };
}

/** A manifest holds its hooks or names their files. Each hook has a `type`, and a table without one runs nothing. */
function hasHooks(folder: string, reader: FileReader): boolean {
  return ["hooks/hooks.json", manifestOf(folder, reader).hooks].flat().some((hooks) => {
    const text =
      typeof hooks === "string"
        ? reader.read(join(folder, hooks), LIMITS.yamlBytes).text
        : JSON.stringify(hooks ?? null);
    return /"type"\s*:/.test(text ?? "");
  });
}

function manifestOf(folder: string, reader: FileReader): { skills?: unknown; hooks?: unknown } {
  const { text = "" } = reader.read(`${folder}/${PLUGIN_MANIFEST}`, LIMITS.yamlBytes);
  // coder-eval too takes a missing or broken manifest as one that declares nothing.
  return attempt(() => JSON.parse(text)) ?? {};
}

function declaredSkillFolders(folder: string, reader: FileReader): string[] {
  const paths: unknown[] = [manifestOf(folder, reader).skills].flat();
  return paths.filter((path) => typeof path === "string").map((path) => reader.realPath(`${folder}/${path}`));
}

/** The folder above `path` that a container sees as empty: all of a plugin's are, but its manifest and its skills. */
export function maskedFolderOver(plugin: string, path: string, reader: FileReader): string | undefined {
  if (!path.startsWith(`${plugin}/`) || reader.kind(`${plugin}/${PLUGIN_MANIFEST}`) !== "file") return undefined;
  const declared = declaredSkillFolders(plugin, reader);
  const kept = [`${plugin}/.claude-plugin`, ...(declared.length > 0 ? declared : [`${plugin}/skills`])];
  let folder = plugin;
  for (const name of path.slice(plugin.length + 1).split("/")) {
    if (kept.includes(folder)) return undefined;
    folder = `${folder}/${name}`;
    if (!kept.some((keep) => `${keep}/`.startsWith(`${folder}/`)))
      return reader.kind(folder) === "folder" ? folder : undefined;
  }
  return undefined;
}
