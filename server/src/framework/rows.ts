// Fills a dataset's rows into a task, through `${row.x}`.

import { cached, lookUp, unique, uniqueBy } from "../base/collections.ts";
import type { Span } from "../base/text.ts";
import { didYouMean, quoted } from "../base/words.ts";
import { spanInScalar } from "../yaml/scalar-offsets.ts";
import { type Row, readDataset } from "./dataset.ts";
import { diagnose } from "./diagnose.ts";
import type { Criterion } from "./fields/criteria.ts";
import type { Task } from "./fields/task.ts";
import { checkCriteriaInTask } from "./fields/task-checks.ts";
import type { Framework } from "./framework.ts";
import type { Loaded } from "./load.ts";
import { notAmong, type Problem, type Refusal } from "./problem.ts";
import { Checker } from "./schema/checker.ts";
import { changed, Setting } from "./setting.ts";

export const ROW_REFERENCE = /\$\{row\.([A-Za-z_]\w*)\}/g;

/** The keys of a task in which a row's cells are filled in. */
export const FILLED_IN = ["initial_prompt", "success_criteria"];

/** The text still has a place for a dataset row, so what it will be is not known. */
export function awaitsRow(text: string): boolean {
  return text.includes("${row.");
}

/** A criterion as it is graded. One that holds `${row.x}` has an instance for each different result. */
export interface CriterionInstance {
  readonly criterion: Setting<Criterion>;
  /** The first row that gives this instance. */
  readonly row?: Row;
}

export interface RowExpansion {
  /** Undefined for a task without a dataset. */
  readonly rows: readonly Row[] | undefined;
  readonly criteria: readonly CriterionInstance[];
  readonly refusals: readonly Refusal[];
}

/** Checks a task against every row of its dataset, without making a task for each. */
export function expandRows({ view, refusals }: Loaded<Task>, framework: Framework): RowExpansion {
  const written = view.get("success_criteria").items();
  const dataset = readDataset(view, framework);
  if (!dataset) return { rows: undefined, criteria: written.map((criterion) => ({ criterion })), refusals: [] };
  const checker = new Checker(framework.release, [...dataset.problems]);
  const distinct = new DistinctRows(dataset.rows, checker);
  distinct.for(view.get("initial_prompt"));
  const isNew = notAmong(refusals);
  const criteria = written.flatMap((template): CriterionInstance[] => {
    const rows = distinct.for(template);
    if (!rows) return [{ criterion: template }];
    return rows.map((row) => {
      const criterion = framework.validate(substituteRow(template, row), framework.models.criterion);
      const own = new Checker(framework.release, [...criterion.problems]);
      checkCriteriaInTask([criterion], view, own);
      for (const problem of own.problems.filter(isNew)) checker.report(inRow(problem, row));
      return { criterion, row };
    });
  });
  return { rows: dataset.rows, criteria, refusals: diagnose(checker.problems, framework, "skipped") };
}

/** The task that coder-eval makes for one row. */
export function taskForRow(task: Loaded<Task>, row: Row, framework: Framework): Loaded<Task> {
  const { view } = task;
  const id = view.get("task_id");
  const expanded = changed(view, {
    initial_prompt: substituteRow(view.get("initial_prompt"), row),
    success_criteria: substituteRow(view.get("success_criteria"), row),
    task_id: id.derive(`${id.value}/${row.id}`),
    suite_id: id,
    row_id: view.get("dataset").derive(row.id),
    dataset: view.get("dataset").derive(null),
  });
  return { ...task, view: framework.validate(expanded, framework.models.task) };
}

function inRow(problem: Problem, row: Row): Problem {
  return { ...problem, kind: "invalid-dataset", message: `In row ${row.id}: ${problem.message}` };
}

/** Finds the rows that differ in the cells that a value uses. Most criteria of a task use the same cells. */
class DistinctRows {
  private readonly byNames = new Map<string, Row[]>();

  constructor(
    private readonly rows: readonly Row[],
    private readonly checker: Checker,
  ) {}

  /** Undefined where the value uses no cell. */
  for(value: Setting): readonly Row[] | undefined {
    const uses = references(value);
    if (uses.length === 0) return undefined;
    const names = unique(uses.map(({ name }) => name)).sort();
    const rows = cached(this.byNames, names.join(), () =>
      uniqueBy(this.rows, (row) => JSON.stringify(names.map((name) => textOf(row, name) ?? 0))),
    );
    const faults = uses.flatMap((use) => {
      const row = rows.find((candidate) => textOf(candidate, use.name) === undefined);
      return row ? { ...use, row } : [];
    });
    for (const { at, name, within, row } of uniqueBy(faults, ({ at }) => at)) {
      const fault = Object.hasOwn(row.cells, name)
        ? `a list or a mapping under ${quoted(name)}, which cannot go into a text.`
        : `no ${quoted(name)}.${didYouMean(name, Object.keys(row.cells))}`;
      this.checker.report({
        kind: "invalid-dataset",
        at: at.origin,
        span: spanOf(at, within),
        message: `Row ${row.id} has ${fault}`,
        effect: "aborts",
      });
    }
    return rows.filter((row) => names.every((name) => textOf(row, name) !== undefined));
  }
}

function textOf({ cells }: Row, name: string): string | undefined {
  const cell = lookUp(cells, name);
  return cell === null ? "" : typeof cell === "string" ? cell : undefined;
}

/** Undefined for a text that is not written there, as with a prompt from a file. */
function spanOf({ origin: { node, source }, datum }: Setting, within: Span): Span | undefined {
  const isAsWritten = node?.kind === "scalar" && !node.alias && node.datum.value === datum?.value;
  return isAsWritten ? spanInScalar(source.text, node, within) : undefined;
}

function references(at: Setting): { at: Setting; name: string; within: Span }[] {
  if (at.datum?.type === "string") {
    return [...at.datum.value.matchAll(ROW_REFERENCE)].map(({ 0: whole, 1: name = "", index }) => ({
      at,
      name,
      within: { start: index, end: index + whole.length },
    }));
  }
  return [...(at.children?.values() ?? (at as Setting<unknown[]>).items())].flatMap(references);
}

function substituteRow(setting: Setting, row: Row): Setting {
  const { datum, children, content, origin } = setting;
  if (datum?.type === "string" && awaitsRow(datum.value)) {
    return setting.derive(datum.value.replace(ROW_REFERENCE, (whole, name: string) => textOf(row, name) ?? whole));
  }
  if (Array.isArray(content))
    return new Setting(
      origin,
      content.map((item) => substituteRow(item, row)),
    );
  return children
    ? changed(setting, Object.fromEntries([...children].map(([key, child]) => [key, substituteRow(child, row)])))
    : setting;
}
