// How one resolved task differs from another.

import { lookUp } from "../../base/collections.ts";
import { formatKeyPath, type KeyPath } from "../../base/key-path.ts";
import type { Row } from "../../framework/dataset.ts";
import type { Plan } from "../../framework/plan.ts";
import { resolvePlans } from "../../framework/resolve.ts";
import { taskForRow } from "../../framework/rows.ts";
import { isEqual, isObject } from "../../syntax/jmespath/values.ts";
import type { Launch } from "./launches.ts";

export interface Difference {
  /** A key path with `[]` for each list position, since inherited hooks stand at another one in each task. */
  readonly key: string;
  /** Null for a key or an item that is not there. */
  readonly from: unknown;
  readonly to: unknown;
  /** A default that only one of the two releases or harnesses has. It counts, and is not worth a line. */
  readonly isImplied?: boolean;
}

export function differencesBetween(before: Launch, after: Launch): Difference[] {
  const found: Difference[] = [];
  const note = (path: KeyPath, from: unknown, to: unknown): void => {
    const key = formatKeyPath(path).replace(/\[\d+\]/g, "[]");
    const holder = from === undefined ? after : to === undefined ? before : undefined;
    const isImplied = holder && typeof path.at(-1) === "string" && !holder.plan.config.at(path).isAuthored;
    found.push({ key, from: from ?? null, to: to ?? null, isImplied });
  };

  function compare(from: unknown, to: unknown, path: KeyPath): void {
    if (Object.is(from, to)) return;
    // Criteria of two types have little to compare, but an agent keeps most of its keys on another harness.
    if (isObject(from) && isObject(to) && (from.type === to.type || typeof path.at(-1) !== "number")) {
      for (const key of Object.keys(to)) compare(lookUp(from, key), to[key], [...path, key]);
      for (const key of Object.keys(from)) if (!Object.hasOwn(to, key)) note([...path, key], from[key], undefined);
    } else if (Array.isArray(from) && Array.isArray(to) && [...from, ...to].some(isObject))
      compareItems(from, to, path);
    else if (!isEqual(from, to)) note(path, from, to);
  }

  function compareItems(from: readonly unknown[], to: readonly unknown[], path: KeyPath): void {
    const count = found.length;
    if (from.length !== to.length) {
      const lacking = (list: readonly unknown[]) => (item: unknown) => !list.some((other) => isEqual(item, other));
      for (const item of from.filter(lacking(to))) note([...path, 0], item, null);
      for (const item of to.filter(lacking(from))) note([...path, 0], null, item);
      // Only the number of like items has changed.
      if (found.length === count) note(path, from, to);
    } else for (const [index, item] of to.entries()) compare(from[index], item, [...path, index]);
  }

  const [from, to] = promptsOf(before, after);
  compare(
    { ...before.plan.config.value, initial_prompt: from },
    { ...after.plan.config.value, initial_prompt: to },
    [],
  );
  // `--model` replaces whatever the YAML says.
  const { run, config } = after.plan;
  const hidesModel = run.modelFromCli && config.get("agent").get("model").origin.layer !== "cli";
  return hidesModel ? found.filter(({ key }) => key !== "agent.model") : found;
}

/** With a dataset, those of the first row in which they differ: the experiment comes after the cells are filled in. */
function promptsOf(before: Launch, after: Launch): unknown[] {
  const recipeOf = ({ config, variant, mutations }: Plan): unknown[] => [
    config.get("initial_prompt").value,
    variant.get("initial_prompt").isSet,
    ...mutations.map(({ value }) => value),
  ];
  if (isEqual(recipeOf(before.plan), recipeOf(after.plan))) return [];
  const promptOf = ({ subject: { task, framework }, plan }: Launch, row: Row | undefined): unknown => {
    const run = { ...plan.run, types: [plan.type] };
    const plans = row ? resolvePlans(taskForRow(task, row, framework), [], run, framework) : [plan];
    const prompt = plans.find(({ variant }) => variant === plan.variant)?.prompt();
    // A mutation's regex may be too costly to run.
    return prompt === undefined ? recipeOf(plan) : prompt;
  };
  const isOwn = [before, after].every(
    ({ plan }) => plan.mutations.length === 0 && !plan.variant.get("initial_prompt").isSet,
  );
  for (const row of (!isOwn && after.subject.rows) || [undefined]) {
    const prompts = [promptOf(before, row), promptOf(after, row)];
    if (prompts[0] !== prompts[1]) return prompts;
  }
  return [];
}
