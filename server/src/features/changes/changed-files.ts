// Which of the changed files matter to a task: those that it depends on, and the rest of its plugins.

import { absolutePath, dirname, foldersAbove, isWithin, prefixOf } from "../../base/absolute-path.ts";
import { cached, memoized, unique, uniqueBy } from "../../base/collections.ts";
import { LIMITS } from "../../base/limits.ts";
import { type Dependency, dependenciesOf } from "../../framework/dependencies.ts";
import { likelyFolderOf } from "../../framework/plugin-folder.ts";
import { pluginAt } from "../../framework/plugins.ts";
import type { Past } from "../../lint/since/past.ts";
import type { TaskSubject } from "../../project/subject.ts";
import type { Workspace } from "../../project/workspace.ts";

/** What a harness loads from a plugin, where the plugin's folder is a whole repository. */
const PLUGIN_PARTS = ["skills", "agents", "commands", "hooks", ".claude-plugin", ".codex-plugin", ".mcp.json"];

export class ChangedFiles {
  /** The changed paths at or under each path. */
  private readonly within = new Map<string, string[]>();
  private readonly paths: ReadonlySet<string>;
  private readonly linkTargets = new Map<string, string[]>();
  private readonly hasRemovals: boolean;
  private readonly hasLinks: boolean;

  constructor(
    paths: readonly string[],
    private readonly now: Workspace,
    private readonly past: Past,
  ) {
    this.paths = new Set(paths);
    for (const path of paths)
      for (const each of [path, ...foldersAbove(path)]) cached(this.within, each, () => []).push(path);
    this.hasRemovals = paths.some((path) => !now.reader.kind(path));
    this.hasLinks = paths.some((path) => [now, past.workspace].some(({ reader }) => reader.realPath(path) !== path));
  }

  /** The changed files that a task depends on, or did. A prompt file is left out, since its text is a setting. */
  usedBy(before: TaskSubject, after: TaskSubject): Dependency[] {
    if (this.paths.size === 0) return [];
    const used = dependenciesOf(after);
    // Otherwise a task loses a dependency only through an edit of its YAML, or of a script that it still has.
    const earlier = this.hasRemovals || this.hasLinks ? dependenciesOf(before) : used;
    const [oldFolder, newFolder] = [dirname(before.source.path), dirname(after.source.path)];
    const wasUsed = new Set(earlier.map(({ path }) => path));
    const hits = unique([...used, ...earlier]).flatMap(({ path, why }) => {
      if (why === "prompt") return [];
      // Where a link now leads to another file, neither of the two has changed.
      const isRedirected = this.hasLinks && !wasUsed.has(path) && oldFolder === newFolder;
      const changed = [path, ...this.targetsOfLinksIn(path)].flatMap((each) => this.changesTo(each));
      return (isRedirected && changed.length === 0 ? [path] : changed).map((file) => ({ path: file, why }));
    });
    const real = hits.filter(({ path }) => !this.hasMovedAlong(path, oldFolder, newFolder));
    return uniqueBy(real, ({ path }) => path);
  }

  /** The changed files of each plugin that a task loads. */
  inPluginsOf(task: TaskSubject): [plugin: string, files: string[]][] {
    const plugins = (this.paths.size > 0 ? task.plans : []).flatMap((plan) =>
      (plan.config.get("agent").get("plugins").value ?? []).flatMap(
        ({ path }) => likelyFolderOf(path, plan, task) ?? [],
      ),
    );
    return unique(plugins.map((plugin) => this.now.reader.realPath(plugin))).map((plugin) => [
      plugin,
      isWithin(plugin, task.source.path) ? this.inPartsOf(plugin) : this.changesTo(plugin),
    ]);
  }

  private readonly inPartsOf = memoized((plugin: string): string[] => {
    const skills = pluginAt(this.now, plugin).skills.map(({ file }) => dirname(file));
    return unique([...PLUGIN_PARTS, ...skills].flatMap((part) => this.changesTo(absolutePath(plugin, part))));
  });

  /** A submodule that came or went is one path, above its files. */
  private changesTo(path: string): string[] {
    return this.within.get(path) ?? foldersAbove(path).filter((folder) => this.paths.has(folder));
  }

  private targetsOfLinksIn(folder: string): string[] {
    const { reader } = this.now;
    return cached(this.linkTargets, folder, () =>
      (reader.kind(folder) === "folder" ? reader.list(folder) : []).flatMap(({ name, kind, isLink }) => {
        const path = prefixOf(folder) + name;
        return isLink ? reader.realPath(path) : kind === "folder" && name !== ".git" ? this.targetsOfLinksIn(path) : [];
      }),
    );
  }

  /** Whether a file only went to a new folder together with its task. */
  private hasMovedAlong(path: string, oldFolder: string, newFolder: string): boolean {
    const folder = [oldFolder, newFolder]
      .sort((left, right) => right.length - left.length)
      .find((each) => isWithin(each, path));
    if (oldFolder === newFolder || folder === undefined) return false;
    const textIn = ({ reader }: Workspace, holder: string): string | undefined => {
      const content = reader.read(holder + path.slice(folder.length), LIMITS.fileBytes);
      return !content.failure && content.isUtf8 ? content.text.replaceAll("\r\n", "\n") : undefined;
    };
    const text = textIn(this.now, newFolder);
    return text !== undefined && text === textIn(this.past.workspace, oldFolder);
  }
}
