import { basename } from "pathe";
import { dirname, foldersAbove, isWithin } from "../../base/absolute-path.ts";
import { LIMITS } from "../../base/limits.ts";
import { BOM } from "../../base/text.ts";
import { closest } from "../../base/words.ts";
import { experiment } from "../../framework/fields/experiment.ts";
import { task } from "../../framework/fields/task.ts";
import { Source } from "../../framework/origin.ts";
import type { FileRole } from "../../project/files/recognize.ts";
import { isYamlFile, yamlFilesIn } from "../../project/files/suite-files.ts";
import { pinAt, projectOf, suiteRootOf } from "../../project/governing.ts";
import { openFile } from "../../project/subject.ts";
import type { Workspace } from "../../project/workspace.ts";

const ROLES = ["task", "experiment"] as const;
const NEIGHBOURS_READ = 20;

/** A file with too little in it to be recognized, if nothing in it is foreign and it lies among ours. */
export function openNewFile(workspace: Workspace, path: string): Source | undefined {
  const { text } = workspace.reader.read(path, LIMITS.yamlBytes);
  if (text === undefined) return undefined;
  const ownKeys = projectOf(workspace, path).config.get("own-keys").value ?? [];
  const keys = { task: [...Object.keys(task.fields), ...ownKeys], experiment: Object.keys(experiment.fields) };
  const possible = ROLES.filter((role) => couldBecome(keys[role], text.replace(BOM, "")));
  if (possible.length === 0) return undefined;
  const role = rolesAround(workspace, path).find((each) => possible.includes(each));
  return role && new Source(path, role, text);
}

/** Each line at the margin is one of the keys, a slip of one, or a word on its way to being one. */
function couldBecome(keys: readonly string[], text: string): boolean {
  const lines = text.match(/^(?!---)[^\s#].*/gm) ?? [];
  return lines.every((line, index) => {
    const [, key, colon] = /^(\w[\w-]*)\s*(:|$)/.exec(line) ?? [];
    return key ? !colon || closest(key, keys) !== undefined : index > 0 && line.startsWith("-");
  });
}

/** What the place suggests, the likeliest first. */
function rolesAround(workspace: Workspace, path: string): FileRole[] {
  const rolesOf = (files: readonly string[]): FileRole[] =>
    files
      .filter((file) => file !== path)
      .slice(0, NEIGHBOURS_READ)
      .flatMap((file) => (openFile(workspace, file)?.kind as FileRole | undefined) ?? []);
  const folder = dirname(path);
  const entries = workspace.reader.list(folder).filter(({ kind }) => kind === "file");
  const siblings = rolesOf(entries.map(({ name }) => `${folder}/${name}`).filter(isYamlFile));
  const root = suiteRootOf(workspace, path);
  const named = foldersAbove(path).find(
    (each) => /^(?:tasks|experiments)$/.test(basename(each)) && (!root || isWithin(root, each)),
  );
  const { configFile, include } = projectOf(workspace, path);
  // Ansible has tasks folders too, so the name alone is not enough.
  const isVouchedFor = (candidate: string): boolean =>
    siblings.length > 0 ||
    configFile !== undefined ||
    pinAt(workspace, folder).source !== "assumed" ||
    rolesOf(yamlFilesIn(workspace, candidate)).length > 0;
  const byName = named && isVouchedFor(named) ? ROLES.filter((role) => basename(named) === `${role}s`) : [];
  return [...byName, ...ROLES.filter((role) => siblings.includes(role)), ...(include ? ROLES : [])];
}
