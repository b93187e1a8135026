import { attempt } from "../base/errors.ts";
import type { FileReader } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import { query } from "../base/query.ts";

/** Where a plugin folder keeps its skills. */
export interface SkillLayout {
  /** `skills/<name>/SKILL.md` */
  readonly nested: boolean;
  /** `<name>/SKILL.md` */
  readonly bare: boolean;
  /** Under a path that the manifest names. */
  readonly declared: boolean;
  readonly isOneSkill: boolean;
}

const PLUGIN_MANIFEST = ".claude-plugin/plugin.json";

export const skillLayoutOf = query("skill layout", ({ reader }, folder: string): SkillLayout => {
  const isSkill = (path: string): boolean => reader.kind(`${path}/SKILL.md`) === "file";
  const holdsSkills = (path: string): boolean =>
    reader.list(path).some(({ name, kind }) => kind === "folder" && isSkill(`${path}/${name}`));
  // Every harness loads this layout. Looking no further keeps results from resting on the listing of a whole repository.
  if (holdsSkills(`${folder}/skills`)) return { nested: true, bare: false, declared: false, isOneSkill: false };
  const declared = declaredSkillFolders(folder, reader).some((path) => holdsSkills(path) || isSkill(path));
  return { nested: false, bare: holdsSkills(folder), declared, isOneSkill: isSkill(folder) };
});

function declaredSkillFolders(folder: string, reader: FileReader): string[] {
  const { text = "" } = reader.read(`${folder}/${PLUGIN_MANIFEST}`, LIMITS.yamlBytes);
  // coder-eval too takes a missing or broken manifest as one that declares nothing.
  const paths: unknown[] = [attempt(() => JSON.parse(text).skills)].flat();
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
