import { groupBy, memoized, unique, uniqueBy } from "../../base/collections.ts";
import { attempt } from "../../base/errors.ts";
import { launchKey, type Plan } from "../../framework/plan.ts";
import type { Subject } from "../../project/subject.ts";
import type { HarnessPlan } from "../../rules/scopes.ts";
import { changed } from "../../yaml/edit-data.ts";
import { toPlain } from "../../yaml/nodes.ts";
import { type ParityRow, rowsOf } from "./rows.ts";
import type { Viewpoint } from "./viewpoint.ts";

export interface ParityColumn {
  readonly harness: string;
  readonly experiment: string;
  readonly variant: string;
}

/** One task on several harnesses, side by side. */
export interface Comparison {
  readonly columns: readonly ParityColumn[];
  readonly rows: readonly ParityRow[];
}

export interface Comparisons {
  readonly tables: readonly Comparison[];
  /** The plans that are in no table, because they have nothing to be compared with. */
  readonly alone: readonly ParityColumn[];
}

export function compare(subject: Subject, view: Viewpoint): Comparisons {
  const { groups, alone } = likeWithLike(subject);
  const columnOf = ({ harness, run, variant }: HarnessPlan): ParityColumn => ({
    harness,
    experiment: view.shown(run.experiment.source.path),
    variant: variant.get("variant_id").value ?? "",
  });
  return {
    tables: groups.map((plans) => ({ columns: plans.map(columnOf), rows: rowsOf(subject, plans, view) })),
    alone: alone.map(columnOf),
  };
}

/** The plans of each table: first the harnesses of one variant, then the variants of one run, then whole runs. */
export function likeWithLike(subject: Subject): { groups: HarnessPlan[][]; alone: HarnessPlan[] } {
  const variantOf = ({ run, variant }: HarnessPlan): string => `${run.id} ${variant.origin.key}`;
  let rest = uniqueBy(subject.plans.flatMap(named), launchKey);
  const groups: HarnessPlan[][] = [];
  for (const keyOf of [variantOf, ({ run }: HarnessPlan) => run.id, () => ""]) {
    const candidates = [...groupBy(rest, keyOf).values()];
    groups.push(...candidates.filter(spansHarnesses).flatMap(byTreatment));
    rest = candidates.filter((group) => !spansHarnesses(group)).flat();
  }
  if (groups.length === 0 && rest.length > 0) groups.push(rest.splice(0));
  return { groups, alone: rest };
}

/** Where variants try each of several treatments on every harness, each treatment is a comparison of its own. */
function byTreatment(plans: HarnessPlan[]): HarnessPlan[][] {
  const countHarnesses = (group: readonly HarnessPlan[]): number => unique(group.map(({ harness }) => harness)).length;
  const harnesses = countHarnesses(plans);
  if (harnesses === plans.length) return [plans];
  const treatments = [...groupBy(plans, ({ run, variant }) => `${run.id} ${treatmentOf(variant)}`).values()];
  return treatments.every((group) => countHarnesses(group) === harnesses) ? treatments : [plans];
}

/** All that a variant sets, besides its harness and its model. */
const treatmentOf = memoized(({ origin }: Plan["variant"]): string => {
  const blanked = [["variant_id"], ["description"], ["agent", "type"], ["agent", "model"]];
  const blank = (data: unknown, path: string[]): unknown => changed(data, { op: "set", path, value: undefined });
  return JSON.stringify(attempt(() => blanked.reduce(blank, toPlain(origin.node))));
});

/** A harness that the release does not have yet keeps its column, which then says so. */
export function harnessOf(plan: Plan): string | undefined {
  const harness = plan.harness ?? plan.layersAt(["agent", "type"]).at(-1)?.value;
  return typeof harness === "string" ? harness : undefined;
}

function named(plan: Plan): HarnessPlan[] {
  const harness = harnessOf(plan);
  return harness === undefined ? [] : [{ ...plan, harness }];
}

export function spansHarnesses(plans: readonly { readonly harness: string | undefined }[]): boolean {
  return unique(plans.map(({ harness }) => harness)).length > 1;
}
