import { groupBy, isDefined, unique } from "../../base/collections.ts";
import { matchRelease } from "../../base/release.ts";
import { countOf, listOf } from "../../base/words.ts";
import type { Audit } from "./audit.ts";
import type { ConfoundedTask, Side } from "./confounds.ts";
import type { EqualBudget } from "./equal-budgets.ts";
import type { Spread, Tally } from "./figures.ts";
import type { Overspent, Skipped } from "./ledger.ts";
import { type Arm, keyOf } from "./row.ts";

/** The audit in words, for either form that people read. All of it is plain text. */
export interface Report {
  readonly sections: readonly Section[];
  readonly verdict: string;
}

export interface Section {
  readonly title: string;
  readonly lead?: string;
  /** With them the entries are a table; without, a list of one text each. */
  readonly columns?: readonly string[];
  /** An entry may take several lines of a table. */
  readonly entries: readonly (readonly Line[])[];
}

export type Line = readonly string[];

const UNKNOWN = "unknown";

export function reportOf(audit: Audit): Report {
  const releases = unique(audit.groups.map(({ release }) => release));
  const hasVariants = unique(audit.groups.map(({ variant }) => variant)).length > 1;
  const nameOf = ({ harness, variant, release }: Omit<Arm, "variant"> & Partial<Arm>): string =>
    `${harness}${releases.length > 1 ? ` ${release ?? "(release unknown)"}` : ""}${hasVariants && variant && variant !== harness ? `/${variant}` : ""}`;
  const list = (title: string, texts: readonly string[], lead?: string): Section => ({
    title,
    lead,
    entries: texts.map((text) => [[text]]),
  });
  const sections: Section[] = [
    {
      title: `${countOf(audit.rows.length, "row")} in ${countOf(audit.runs.length, "run")} of coder-eval ${listOf(releases.map((each) => each ?? "(release unknown)"))}`,
      lead: "The last column is the rows' median, and in brackets the range of their middle half.",
      columns: ["Harness", "Rows", "Capped", "Capped pass", "Uncapped pass", "Cap counts", "Tools/model call"],
      entries: audit.groups.map((group) => [
        [
          nameOf(group),
          String(group.rows),
          String(group.capped.rows),
          passRate(group.capped),
          passRate(group.uncapped),
          group.unit === "ignored" || group.unit === "unused" ? "nothing" : (group.unit ?? UNKNOWN),
          group.unit === "unused" ? "-" : spread(group.toolCallsPerModelCall),
        ],
      ]),
    },
    {
      title: "Confounded tasks",
      lead: "max_turns stopped these on one harness and not on another that counts it differently.",
      columns: ["Task", "Verdict", "Harness", "Cap", "Capped", "Passed"],
      entries: audit.confounded.map((task) => confoundedLines(task, nameOf)),
    },
    {
      title: "Equal budgets",
      lead: "To compare these tasks fairly, run them again with:",
      columns: ["Harness", "Flag", "Why"],
      entries: audit.equalBudgets.map((budget) => [[nameOf(budget), budget.flag, reasonFor(budget)]]),
    },
    list(
      "Flagged, but not cut",
      audit.groups.flatMap((group) =>
        group.falselyFlagged === 0 ? [] : `${countOf(group.falselyFlagged, "row")} on ${nameOf(group)}.`,
      ),
      "The record says that these hit the cap, but the agent had finished. They count as uncapped.",
    ),
    list("Skipped tasks", skippedTexts(audit.skipped)),
    list("Over budget", overspentTexts(audit.overspent, nameOf)),
    list(
      "Dropped settings",
      audit.dropped.map((drop) => `${drop.setting} on ${nameOf(drop)}, in ${countOf(drop.rows, "row")}. ${drop.note}`),
    ),
    list(
      "Simulated user",
      audit.simulators.map(({ tasks, differs, uses }) => {
        const models = uses.map(
          (use) => `${use.model ?? UNKNOWN} in ${use.run}${hasVariants ? `/${use.variant}` : ""}`,
        );
        return `The model ${differs ? "differs" : "may differ"} for ${some(tasks)}: ${unique(models).join("; ")}.`;
      }),
    ),
    list(
      "Left out",
      audit.leftOut.map(({ file, reason }) => `${file} ${reason}.`),
    ),
    list("Not known", doubts(audit)),
  ];
  return { sections: sections.filter(({ entries }) => entries.length > 0), verdict: verdictOf(audit) };
}

function passRate({ rows, passRate }: Tally): string {
  return rows === 0 ? "-" : passRate === null ? UNKNOWN : `${Number((passRate * 100).toFixed(1))}% of ${rows}`;
}

function spread(figures: Spread | null): string {
  if (!figures) return UNKNOWN;
  const [median, low, high] = [figures.median, figures.lowerQuartile, figures.upperQuartile].map(rounded);
  return low === high ? `${median}` : `${median} (${low} to ${high})`;
}

function rounded(value: number): number {
  return Number(value.toFixed(2));
}

function some(names: readonly string[]): string {
  return listOf(names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names);
}

function confoundedLines({ task, verdictDiffers, sides }: ConfoundedTask, nameOf: (arm: Arm) => string): Line[] {
  const share = (count: number, { rows }: Side): string => (rows > 1 ? `${count} of ${rows}` : count ? "yes" : "no");
  return sides.map((side, index) => [
    ...(index === 0 ? [task, verdictDiffers ? "differs" : "same"] : ["", ""]),
    nameOf(side),
    side.maxTurns === null ? "none" : side.unit === "ignored" ? "ignored" : `${side.maxTurns} ${side.unit}`,
    share(side.capped, side),
    share(side.passed, side),
  ]);
}

function reasonFor({ harness, basis }: EqualBudget): string {
  if (!basis) return "No cap matches the other side's; the timeouts still apply.";
  const where = basis.measuredOn.includes(harness) ? "" : ` on ${listOf(basis.measuredOn)}`;
  return `${countOf(basis.modelCalls, "model call")} x ${rounded(basis.toolCallsPerModelCall)} tool calls${where}, plus 1`;
}

function skippedTexts(skipped: readonly Skipped[]): string[] {
  const faults = groupBy(
    skipped.filter(({ isDeliberate }) => !isDeliberate),
    ({ file, reason }) => keyOf(file, reason),
  );
  const deliberate = unique(skipped.filter(({ isDeliberate }) => isDeliberate).map(({ file }) => file));
  const texts = [...faults.values()].map((group) => {
    const harnesses = listOf(unique(group.flatMap((each) => each.harnesses))) || "an unknown harness";
    // The rest is pydantic's echo of the input, and a link.
    const reason = group[0].reason.replace(/ \[type=.*|\n\s*For further information.*/g, "").replace(/\s*\n\s*/g, ": ");
    return `${group[0].file} on ${harnesses}: ${reason}`;
  });
  return deliberate.length === 0 ? texts : [...texts, `With skip: true: ${some(deliberate)}.`];
}

function overspentTexts(overspent: readonly Overspent[], nameOf: (arm: Arm) => string): string[] {
  return overspent.flatMap(({ spent, ...row }) =>
    spent === null
      ? []
      : `${row.task} on ${nameOf(row)} spent ${Number(spent.toFixed(6))} against ${row.budget}: ${row.limit} (${row.status}).`,
  );
}

function doubts({ rows, groups, overspent }: Audit): string[] {
  const unstarted = rows.filter(({ capped }) => capped === null).length;
  const unchecked = groupBy(
    overspent.filter(({ spent }) => spent === null),
    ({ harness, budget }) => `on ${harness} kept to ${budget}`,
  );
  const standIns = unique(groups.map(({ release }) => release).filter(isDefined)).flatMap((version) => {
    const match = matchRelease(version);
    return match && match.fit !== "exact" ? `coder-eval ${version} is taken to behave as ${match.release} does.` : [];
  });
  const unitless = unique(groups.filter(({ unit, release }) => !unit && release).map(({ harness }) => harness));
  return [
    unstarted > 0 && `Whether ${countOf(unstarted, "row")} hit the cap: no exchange with the agent is recorded.`,
    ...[...unchecked].map(([what, all]) => `Whether ${countOf(all.length, "row")} ${what}: no spending is recorded.`),
    unitless.length > 0 && `What the cap counts on ${listOf(unitless)}. Declare it under custom-harnesses.`,
    groups.some(({ release }) => !release) && "The release of some rows. Name it with --coder-eval.",
    ...standIns.map((text) => `How a release behaves: ${text}`),
  ].filter((text) => text !== false);
}

function verdictOf({ confounded, rows, groups }: Audit): string {
  const tasks = countOf(unique(rows.map(({ task }) => task)).length, "task");
  if (confounded.length > 0) {
    const differing = confounded.filter(({ verdictDiffers }) => verdictDiffers).length;
    return `The comparison is confounded in ${confounded.length} of ${tasks}; the verdict differs in ${differing || "none"}.`;
  }
  const capped = rows.filter((row) => row.capped).length;
  const caps = capped === 0 ? "No row was cut by the cap" : `${capped} of ${countOf(rows.length, "row")} hit the cap`;
  if (groups.length < 2) return `${caps}. There is no second harness to compare with.`;
  const isPartial = capped > 0 && groups.some(({ unit }) => unit === null);
  return `${caps}. No task is confounded${isPartial ? " among the harnesses whose unit is known" : ""}.`;
}
