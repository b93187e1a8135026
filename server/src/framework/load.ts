import { listOf } from "../base/words.ts";
import { diagnose } from "./diagnose.ts";
import { type Experiment, experiment } from "./fields/experiment.ts";
import type { TemplateSource } from "./fields/sandbox.ts";
import { type Task, task } from "./fields/task.ts";
import type { Framework } from "./framework.ts";
import { Origin, type Source } from "./origin.ts";
import { checkPath, expandVariables, folderOf, readPrompt, resolvePath } from "./paths.ts";
import type { Effect, Problem, Refusal } from "./problem.ts";
import type { Shape, Type } from "./schema/shapes.ts";
import { Setting } from "./setting.ts";

/** A file as coder-eval holds it after loading it alone. */
export interface Loaded<T> {
  readonly source: Source;
  /** The file's own values. */
  readonly written: Setting<T>;
  /** The same, with prompt files inlined and paths made absolute. */
  readonly view: Setting<T>;
  readonly refusals: readonly Refusal[];
}

export function loadTask(source: Source, framework: Framework): Loaded<Task> {
  return load(source, task, framework, "skipped", (written, files) => {
    const sandbox = written.get("sandbox");
    const docker = sandbox.get("docker");
    return changed(written, {
      ...files.inline(written.get("initial_prompt_file"), "initial_prompt"),
      agent: changed(
        written.get("agent"),
        files.inline(written.get("agent").get("system_prompt_file"), "system_prompt"),
      ),
      sandbox: changed(sandbox, {
        template_sources: files.templates(sandbox.get("template_sources")),
        docker: changed(docker, { dockerfile_path: files.dockerfile(docker.get("dockerfile_path")) }),
      }),
    });
  });
}

export function loadExperiment(source: Source, framework: Framework): Loaded<Experiment> {
  return load(source, experiment, framework, "aborts", (written, files) => {
    const defaults = written.get("defaults");
    const variants = written
      .get("variants")
      .items()
      .map((variant) =>
        changed(variant, {
          ...files.inline(variant.get("initial_prompt_file"), "initial_prompt"),
          template_sources: files.templates(variant.get("template_sources")),
        }),
      );
    return changed(written, {
      defaults: changed(defaults, { template_sources: files.templates(defaults.get("template_sources")) }),
      variants: changedItems(written.get("variants"), variants),
    });
  });
}

/** A file's values and the problems with its text and its schema. */
export function readView<T>(
  source: Source,
  shape: Type<T>,
  validate: (raw: Setting, shape: Shape) => Setting,
): { written: Setting<T>; problems: Problem[] } {
  const { root, document } = source;
  const problems: Problem[] = document.problems.map(({ message, ...span }) => ({
    kind: "yaml-syntax",
    // An origin of its own, since two problems with one origin and one message count as one.
    at: new Origin(source, root.node),
    span,
    message,
  }));
  const isDamaged = problems.length > 0;
  const raw = root.node ? Setting.raw(root) : new Setting(root, isDamaged ? "invalid" : new Map());
  const written = validate(raw, shape) as Setting<T>;
  for (const problem of written.problems) {
    // A line that could not be read may have held the key that now seems to be missing.
    if (!isDamaged || problem.strayIn || (problem.kind === "invalid-value" && hasContent(problem)))
      problems.push(problem);
  }
  return { written, problems };
}

function hasContent({ at: { node } }: Problem): boolean {
  return node?.kind === "scalar" && node.datum.type !== "null";
}

function load<T>(
  source: Source,
  shape: Type<T>,
  framework: Framework,
  effect: Effect,
  inline: (written: Setting<T>, files: FileInliner) => Setting,
): Loaded<T> {
  const { written, problems } = readView(source, shape, (raw) => framework.validate(raw, shape));
  const view = framework.validate(inline(written, new FileInliner(framework, problems)), shape);
  if (view !== written) problems.push(...newProblems(view.problems, written.problems));
  return {
    source,
    written,
    view,
    refusals: diagnose([...problems, ...repeatedKeys(source)], framework.release, effect),
  };
}

/** Validating a value again repeats what was already said of its place. */
export function newProblems<P extends Problem>(found: readonly P[], known: readonly Problem[]): P[] {
  if (found.length === 0) return [];
  const place = ({ at, kind }: Problem): string => `${kind} ${at.source.path} ${at.path.join("\0")}`;
  const places = new Set(known.map(place));
  return found.filter((problem) => !places.has(place(problem)));
}

export function repeatedKeys(source: Source): Problem[] {
  return source.document.repeatedKeys.map(({ lost, kept }) => ({
    kind: "duplicate-key",
    at: source.originAt(kept.key.start),
    span: kept.key,
    message: `${kept.key.datum.value} is also set on line ${source.lines.position(lost.key.start).line}. The last value replaces the first whole.`,
    effect: "ignored",
  }));
}

/** The same setting where nothing changes, so that it needs no second validation. */
export function changed(setting: Setting, changes: Readonly<Record<string, Setting>>): Setting {
  const { children, origin } = setting;
  let copy: Map<string, Setting> | undefined;
  for (const key of children ? Object.keys(changes) : []) {
    const child = changes[key] as Setting;
    if (!child.isWritten || child === children?.get(key)) continue;
    copy ??= new Map(children);
    copy.set(key, child);
  }
  return copy ? new Setting(origin, copy) : setting;
}

function changedItems(list: Setting<unknown[] | null>, items: readonly Setting[]): Setting {
  return items.every((item, index) => item === list.items()[index]) ? list : new Setting(list.origin, items);
}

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
