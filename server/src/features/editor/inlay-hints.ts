import { groupBy, isDefined, uniqueBy } from "../../base/collections.ts";
import { isIgnored } from "../../framework/matrix/cells.ts";
import { runsAgent } from "../../framework/matrix/matrix.ts";
import type { Origin } from "../../framework/origin.ts";
import type { Workspace } from "../../project/workspace.ts";
import { harnessesToAsk } from "../../rules/inputs/plans.ts";
import { childKeys } from "../../yaml/nodes.ts";
import type { Phrase } from "../linked-text.ts";
import { shortValue } from "../short-value.ts";
import { type EditorFile, editorFile } from "./file.ts";
import { inheritedLimits, lineOf, plansAt, subjectFor } from "./plans.ts";
import { nameRuns } from "./run-names.ts";

export interface InlayHint {
  readonly offset: number;
  readonly label: readonly Phrase[];
}

export function inlayHints(workspace: Workspace, path: string): InlayHint[] {
  const file = editorFile(workspace, path);
  if (!file?.framework) return [];
  const { root, kind } = file.source;
  const variants = root.child("variants");
  const layers =
    kind === "task" ? [root] : [root.child("defaults"), ...childKeys(variants.node).map((key) => variants.child(key))];
  const hints = layers
    .map((layer) => layer.child("run_limits"))
    .flatMap((limits) => [inherits(file, limits), turnUnit(file, limits.child("max_turns"))]);
  // An anchor's keys are reached again through each alias.
  return uniqueBy(hints.filter(isDefined), ({ offset }) => offset);
}

/** Beside `run_limits`, or in a task without it beside the task's id. */
function inherits(file: EditorFile, limits: Origin): InlayHint | undefined {
  const anchor = limits.node || file.source.kind !== "task" ? limits : file.source.root.child("task_id");
  const offset = endOfHead(anchor);
  if (offset === undefined) return undefined;
  const all = plansAt(file, limits);
  const parts = [...inheritedLimits(file, limits)].map(([key, uses]) => {
    const values = [...groupBy(uses, ({ setting }) => shortValue(setting.value, 20))].map(([value, alike]) => {
      const head = linked(value, alike[0].setting.origin);
      if (alike.length === all.length) return [head];
      const plans = alike.map(({ plan }) => plan);
      const runs = nameRuns(file, plans, all).map(({ name, plan }) => [
        linked(name, plan.config.at(["run_limits", key]).origin),
      ]);
      return [head, " (", ...joined(runs, ", "), ")"];
    });
    return [`${key} `, ...joined(values, " or ")];
  });
  return parts.length > 0 ? { offset, label: ["inherits ", ...joined(parts, ", ")] } : undefined;
}

function linked(text: string, origin: Origin): Phrase {
  const place = lineOf(origin);
  return place ? { text, ...place } : text;
}

function joined(parts: readonly (readonly Phrase[])[], separator: string): Phrase[] {
  return parts.flatMap((part, index) => (index > 0 ? [separator, ...part] : part));
}

function turnUnit(file: EditorFile, cap: Origin): InlayHint | undefined {
  const [subject, offset] = [subjectFor(file), endOfHead(cap)];
  if (!subject || offset === undefined || cap.node?.kind !== "scalar" || cap.node.datum.type !== "int")
    return undefined;
  const harnesses = harnessesToAsk({ ...subject, plans: plansAt(file, cap) }).filter(runsAgent);
  const units = groupBy(harnesses, (harness) => {
    const cell = subject.framework.matrix.cell("max_turns", harness);
    return cell.unit ?? (isIgnored(cell) ? "ignored" : "unknown");
  });
  if ([...units.keys()].every((unit) => unit === "model calls")) return undefined;
  const parts = [...units].map(([unit, names]) => `${unit} on ${names.map((name) => shortValue(name, 30)).join(", ")}`);
  return { offset, label: [parts.join("; ")] };
}

/** After a value that is on its key's line, or else after the key's colon. */
function endOfHead({ keyNode, span, source }: Origin): number | undefined {
  if (!keyNode) return undefined;
  return span.end > keyNode.end ? span.end : source.text.indexOf(":", keyNode.end) + 1 || undefined;
}
