import { listOf } from "../base/words.ts";
import type { TemplateSource } from "./fields/sandbox.ts";
import type { Framework } from "./framework.ts";
import { checkPath, expandVariables, folderOf, readPrompt, resolvePath } from "./paths.ts";
import type { Problem } from "./problem.ts";
import { changedItems, type Setting } from "./setting.ts";

/** Replaces the names of files with what coder-eval makes of them. */
export class FileInliner {
  constructor(
    private readonly framework: Framework,
    private readonly problems: Problem[],
  ) {}

  /** The changes that turn `<key>_file` into `<key>`. */
  inline(file: Setting<string | null>, key: string): Record<string, Setting> {
    if (typeof file.value !== "string") return {};
    const text = readPrompt(this.framework.reader, file);
    if (typeof text === "string") return { [key]: file.derive(text), [`${key}_file`]: file.derive(null) };
    this.problems.push(text);
    return {};
  }

  templates(sources: Setting<TemplateSource[] | null>): Setting {
    const resolved = sources.items().map((source) => {
      const path = source.as("template_dir")?.get("path");
      const absolute = path && this.absolute(path, true);
      return path && absolute ? source.with({ path: path.derive(absolute) }) : source;
    });
    return changedItems(sources, resolved);
  }

  dockerfile(path: Setting<string | null>): Setting {
    const absolute = this.absolute(path, false);
    const problem = absolute && checkPath(this.framework.reader, path, absolute, "file");
    if (problem) this.problems.push(problem);
    return absolute ? path.derive(absolute) : path;
  }

  /** Undefined where a variable is not known. */
  private absolute(path: Setting<string | null>, refusesUnset: boolean): string | undefined {
    if (typeof path.value !== "string") return undefined;
    const { environment, reader } = this.framework;
    const { text, unknown } = expandVariables(path.value, environment);
    if (unknown.length > 0 && !environment.isComplete) return undefined;
    if (unknown.length === 0 || !refusesUnset) return resolvePath(reader, folderOf(path), text);
    const message = `The path needs ${listOf(unknown.map((name) => `$${name}`))}, which the environment does not set.`;
    this.problems.push({ kind: "missing-path", at: path.origin, message });
    return undefined;
  }
}
