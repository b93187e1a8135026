import { diagnose } from "./diagnose.ts";
import type { Experiment } from "./fields/experiment.ts";
import type { Task } from "./fields/task.ts";
import { FileInliner } from "./file-inliner.ts";
import type { Framework } from "./framework.ts";
import { Origin, type Source } from "./origin.ts";
import { type Effect, notAmong, type Problem, type Refusal } from "./problem.ts";
import type { Shape, Type } from "./schema/shapes.ts";
import { changed, changedItems, Setting } from "./setting.ts";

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
  return load(source, framework.models.task, framework, "skipped", (written, files) => {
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
  return load(source, framework.models.experiment, framework, "aborts", (written, files) => {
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
  const problems: Problem[] = document.problems.map(({ message, isOurLimit, ...span }) => ({
    kind: "yaml-syntax",
    // An origin of its own, since two problems with one origin and one message count as one.
    at: new Origin(source, root.node),
    span,
    message,
    isOurLimit,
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
  const added = view === written ? [] : view.problems.filter(notAmong(written.problems));
  return {
    source,
    written,
    view,
    refusals: diagnose([...problems, ...added, ...repeatedKeys(source)], framework, effect),
  };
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
