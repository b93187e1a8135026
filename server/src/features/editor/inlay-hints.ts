import { groupBy, isDefined, unique, uniqueBy } from "../../base/collections.ts";
import { listOf } from "../../base/words.ts";
import { isIgnored } from "../../framework/matrix/cells.ts";
import { runsAgent } from "../../framework/matrix/matrix.ts";
import type { Origin } from "../../framework/origin.ts";
import type { Workspace } from "../../project/workspace.ts";
import { harnessesToAsk } from "../../rules/inputs/plans.ts";
import { childKeys } from "../../yaml/nodes.ts";
import { shortValue } from "../short-value.ts";
import { type EditorFile, editorFile } from "./file.ts";
import { plansAt, subjectFor } from "./plans.ts";

export interface InlayHint {
  readonly offset: number;
  readonly label: string;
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
    .flatMap((limits) => [inheritedLimits(file, limits), turnUnit(file, limits.child("max_turns"))]);
  // An anchor's keys are reached again through each alias.
  return uniqueBy(hints.filter(isDefined), ({ offset }) => offset);
}

/** Beside `run_limits`, or in a task without it beside the task's id. */
function inheritedLimits(file: EditorFile, limits: Origin): InlayHint | undefined {
  const anchor = limits.node || file.source.kind !== "task" ? limits : file.source.root.child("task_id");
  const offset = endOfHead(anchor);
  if (offset === undefined) return undefined;
  const inherited = plansAt(file, limits)
    .flatMap(({ config }) => [...(config.get("run_limits").children ?? [])])
    .filter(([key, { isSet, origin }]) => {
      const isFromAbove = origin.layer === "variant" && limits.layer !== "variant" && file.source.kind !== "task";
      return isSet && !isFromAbove && !limits.child(key).node;
    });
  const parts = [...groupBy(inherited, ([key]) => key)].map(
    ([key, group]) => `${key} ${listOf(unique(group.map(([, { value }]) => shortValue(value, 20))), "or")}`,
  );
  return parts.length > 0 ? { offset, label: `inherits ${parts.join(", ")}` } : undefined;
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
  return { offset, label: parts.join("; ") };
}

/** After a value that is on its key's line, or else after the key's colon. */
function endOfHead({ keyNode, span, source }: Origin): number | undefined {
  if (!keyNode) return undefined;
  return span.end > keyNode.end ? span.end : source.text.indexOf(":", keyNode.end) + 1 || undefined;
}
