import { groupBy } from "../../base/collections.ts";
import type { KeyPath } from "../../base/key-path.ts";
import { query } from "../../base/query.ts";
import { pathInTask } from "../../framework/matrix/features.ts";
import { type Origin, Source } from "../../framework/origin.ts";
import type { Plan } from "../../framework/plan.ts";
import type { Setting } from "../../framework/setting.ts";
import { isRealFile, locate } from "../../project/location.ts";
import { type Subject, subjectOf } from "../../project/subject.ts";
import type { Workspace } from "../../project/workspace.ts";
import type { FileLine } from "../linked-text.ts";
import { type EditorFile, editorFile, unlessRefused } from "./file.ts";

/** They play no part in the layers, and are what makes a task slow to load. */
const BULK = ["dataset", "success_criteria"];

/** The file resolved for its runs, without its dataset and criteria. */
export function subjectFor({ workspace, source }: EditorFile): Subject | undefined {
  return editorSubject(workspace, source.path);
}

const editorSubject = query("editor subject", (workspace: Workspace, path: string) => {
  const file = editorFile(workspace, path);
  return file?.framework && unlessRefused(() => subjectOf(workspace, withoutBulk(file.source)));
});

function withoutBulk(source: Source): Source {
  const { path, kind, text, document } = source;
  if (document.root?.kind !== "mapping") return source;
  const entries = new Map([...document.root.entries].filter(([key]) => !BULK.includes(key)));
  return new Source(path, kind, text, { ...document, root: { ...document.root, entries } });
}

/** The plans that a place has a say in: in a variant, only that variant's. */
export function plansAt(file: EditorFile, { path: [section, index] }: Origin): readonly Plan[] {
  const plans = subjectFor(file)?.plans ?? [];
  return section === "variants" ? plans.filter(({ variant }) => variant.origin.key === index) : plans;
}

/** The path that a place has in the resolved task. */
export function resolvedPath({ source, path }: Origin): KeyPath {
  if (source.kind !== "experiment") return source.kind === "task" ? path : [];
  return pathInTask(path);
}

/** Undefined for the packaged default and for flags. */
export function lineOf(origin: Origin): FileLine | undefined {
  const { file, start } = locate(origin);
  return isRealFile(file) ? { file, line: start.line } : undefined;
}

/** The limits that a block of `run_limits` does not set and its plans have anyway, by key. */
export function inheritedLimits(file: EditorFile, limits: Origin): Map<string, { plan: Plan; setting: Setting }[]> {
  const inherited = plansAt(file, limits)
    .flatMap((plan) =>
      [...(plan.config.get("run_limits").children ?? [])].map(([key, setting]) => ({ plan, key, setting })),
    )
    .filter(({ key, setting: { isSet, origin } }) => {
      const isFromAbove = origin.layer === "variant" && limits.layer !== "variant" && file.source.kind !== "task";
      return isSet && !isFromAbove && !limits.child(key).node;
    });
  return groupBy(inherited, ({ key }) => key);
}
