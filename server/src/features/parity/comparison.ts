import { groupBy, unique, uniqueBy } from "../../base/collections.ts";
import { launchKey, type Plan } from "../../framework/plan.ts";
import type { Subject } from "../../project/subject.ts";
import type { HarnessPlan } from "../../rules/scopes.ts";
import { type ParityRow, rowsOf } from "./rows.ts";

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

/** Compares like with like first: the harnesses of one variant, then the variants of one run, then whole runs. */
export function compare(subject: Subject, shown: (file: string) => string): Comparisons {
  const variantOf = ({ run, variant }: HarnessPlan): string => `${run.id} ${variant.origin.key}`;
  let rest = uniqueBy(subject.plans.flatMap(named), launchKey);
  const groups: HarnessPlan[][] = [];
  for (const keyOf of [variantOf, ({ run }: HarnessPlan) => run.id, () => ""]) {
    const candidates = [...groupBy(rest, keyOf).values()];
    groups.push(...candidates.filter(spansHarnesses));
    rest = candidates.filter((group) => !spansHarnesses(group)).flat();
  }
  if (groups.length === 0 && rest.length > 0) groups.push(rest.splice(0));
  const columnOf = ({ harness, run, variant }: HarnessPlan): ParityColumn => ({
    harness,
    experiment: shown(run.experiment.source.path),
    variant: variant.get("variant_id").value ?? "",
  });
  return {
    tables: groups.map((plans) => ({ columns: plans.map(columnOf), rows: rowsOf(subject, plans, shown) })),
    alone: rest.map(columnOf),
  };
}

/** A harness that the release does not have yet keeps its column, which then says so. */
function named(plan: Plan): HarnessPlan[] {
  const harness = plan.harness ?? plan.layersAt(["agent", "type"]).at(-1)?.value;
  return typeof harness === "string" ? [{ ...plan, harness }] : [];
}

export function spansHarnesses(plans: readonly { readonly harness: string | undefined }[]): boolean {
  return unique(plans.map(({ harness }) => harness)).length > 1;
}
