import ignore, { type Ignore } from "ignore";
import { absolutePath } from "../base/absolute-path.ts";
import { LIMITS } from "../base/limits.ts";
import { foldersAbove } from "../base/recording-reader.ts";
import { CONFIG_NAME } from "./config.ts";
import { isWithin } from "./globs.ts";
import type { Workspace } from "./workspace.ts";

const NEVER_SEARCHED = /^(?:\.git|\.venv|venv|node_modules|site-packages|__pycache__|\.tox)$/;
export const SAMPLE_FOLDER = /^_*(?:templates?|fixtures?|testdata)_*$/i;

interface IgnoreFile {
  readonly folder: string;
  readonly rules: Ignore;
}

export function isYamlFile(path: string): boolean {
  return /\.ya?ml$/i.test(path) && !path.endsWith(`/${CONFIG_NAME}`);
}

/** The YAML files under a folder that their projects take, sorted. Whether each is ours shows only on reading it. */
export function yamlFilesIn(workspace: Workspace, folder: string): readonly string[] {
  return workspace.reader.remember(`yaml files in ${folder}`, () =>
    new Search(workspace, (parent) => {
      const project = workspace.projectAt(parent);
      return {
        file: (path, name) => isYamlFile(`/${name}`) && project.takes(path),
        folder: (path, name) =>
          (project.include !== undefined || !SAMPLE_FOLDER.test(name)) && project.mayTakeFilesIn(path),
      };
    }).run(folder),
  );
}

/** Files of any kind under a folder, whatever a config includes. */
export function filesIn(
  workspace: Workspace,
  folder: string,
  isWanted: (path: string) => boolean,
  { withSamples = false } = {},
): string[] {
  const filter: Filter = { file: isWanted, folder: (_, name) => withSamples || !SAMPLE_FOLDER.test(name) };
  return new Search(workspace, () => filter).run(folder);
}

/** Which entries to take, from one config down to the next. */
type Filter = Record<"file" | "folder", (path: string, name: string) => boolean>;

class Search {
  private readonly found: string[] = [];
  private readonly seen = new Set<string>();
  /** Links are followed last, so that a file that is reached twice goes by its own name. */
  private readonly links: (() => void)[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly filterIn: (folder: string) => Filter,
  ) {}

  run(start: string): string[] {
    const repository = this.workspace.repositoryRoot(start);
    const above = foldersAbove(start).filter((folder) => repository && isWithin(repository, folder));
    const inherited = above.reverse().map((folder) => this.ignoreFileIn(folder));
    const realStart = this.workspace.reader.realPath(start);
    this.seen.add(realStart);
    // A folder that is asked for by name is searched even if git ignores it.
    this.folder(start, realStart, isIgnored(inherited, `${start}/`) ? [] : inherited);
    for (const follow of this.links) follow();
    return this.found.sort();
  }

  private folder(folder: string, realFolder: string, inherited: readonly IgnoreFile[], outer?: Filter): void {
    const { reader } = this.workspace;
    const entries = reader.list(folder);
    const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted);
    const filter = outer && !has(CONFIG_NAME) ? outer : this.filterIn(folder);
    const ignoreFiles = has(".gitignore") ? [...inherited, this.ignoreFileIn(folder)] : inherited;
    for (const { name, kind, isLink } of entries) {
      const path = folder.endsWith("/") ? folder + name : `${folder}/${name}`;
      const isWanted =
        kind !== "other" && !(kind === "folder" && NEVER_SEARCHED.test(name)) && filter[kind](path, name);
      if (!isWanted || isIgnored(ignoreFiles, kind === "folder" ? `${path}/` : path)) continue;
      const visit = (realPath: string): void => {
        if (this.seen.has(realPath)) return;
        this.seen.add(realPath);
        if (kind === "folder") this.folder(path, realPath, ignoreFiles, filter);
        else this.found.push(path);
      };
      if (!isLink) visit(realFolder === folder ? path : `${realFolder}/${name}`);
      // A link to a folder above would pull in everything beside the suite.
      else if (!isWithin(reader.realPath(path), realFolder)) this.links.push(() => visit(reader.realPath(path)));
    }
  }

  private ignoreFileIn(folder: string): IgnoreFile {
    const { reader } = this.workspace;
    const { text = "" } = reader.read(absolutePath(folder, ".gitignore"), LIMITS.yamlBytes);
    return { folder, rules: ignore({ allowRelativePaths: true }).add(text) };
  }
}

function isIgnored(ignoreFiles: readonly IgnoreFile[], path: string): boolean {
  return ignoreFiles.reduce((verdict, { folder, rules }) => {
    const { ignored, unignored } = rules.test(path.slice(folder.length).replace(/^\//, ""));
    return ignored || (verdict && !unignored);
  }, false);
}
