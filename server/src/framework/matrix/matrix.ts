import { cached, lookUp } from "../../base/collections.ts";
import { during, type Release } from "../../base/release.ts";
import { agent, type BuiltInHarness } from "../fields/agent.ts";
import { branchesAt } from "../schema/shapes.ts";
import { agentRows } from "./agent-rows.ts";
import { type Cell, type MatrixRow, read, type State } from "./cells.ts";
import { limitRows } from "./limit-rows.ts";
import { sandboxRows } from "./sandbox-rows.ts";
import { TODO_TOOLS, type ToolData, toolRows } from "./tool-rows.ts";

export const ROWS = { ...agentRows, ...limitRows, ...sandboxRows };

export type Feature = keyof typeof ROWS;
export type CellOf<F extends Feature> = (typeof ROWS)[F] extends MatrixRow<infer Data> ? Cell<Data> : never;

export const BUILT_IN_HARNESSES = Object.keys(agent.branches) as BuiltInHarness[];

/** False for the harness under which only hooks and criteria run. */
export function runsAgent(harness: unknown): boolean {
  return harness !== "none";
}

/** What a project declares of a plugin's harness, or corrects in a built-in one. */
export interface CustomHarness {
  readonly extends: string | undefined;
  readonly fields: Readonly<Record<string, State | null>>;
}

const UNKNOWN: Cell = { state: "unknown", note: "Nothing is known of this harness.", evidence: read("") };

/** What each harness does with each setting, in one release. */
export class Matrix {
  private readonly cells = new Map<string, Partial<Record<Feature, Cell>>>();
  private readonly others = new Map<Release, Matrix>();
  /** The built-in harnesses of this release that run an agent. */
  readonly agents: readonly string[];

  constructor(
    readonly release: Release,
    private readonly custom: ReadonlyMap<string, CustomHarness> = new Map(),
  ) {
    this.agents = branchesAt(agent, release)
      .map(([name]) => name)
      .filter(runsAgent);
  }

  cell<F extends Feature>(feature: F, harness: string): CellOf<F> {
    const known = cached(this.cells, harness, (): Partial<Record<Feature, Cell>> => ({}));
    known[feature] ??= this.findCell(feature, harness);
    return known[feature] as CellOf<F>;
  }

  private findCell(feature: Feature, harness: string): Cell {
    const fields = this.custom.get(harness)?.fields;
    const state = fields?.[feature] ?? (feature === "system_prompt_file" ? fields?.system_prompt : undefined);
    if (!state) return this.cellIn(ROWS[feature], harness);
    // An honored cap counts what the reference harness counts.
    const honored = state === "honored" && feature === "max_turns" ? this.cellIn(ROWS.max_turns, "claude-code") : {};
    return { ...honored, state, note: "Declared in task-lint.yaml.", evidence: read("task-lint.yaml") };
  }

  /** Whether criteria ever see a call under this name. Undefined for a name that we do not track. */
  tool(name: string, harness: string): Cell<ToolData> | undefined {
    const row = lookUp(toolRows, name);
    return row && this.cellIn(row, harness);
  }

  /** The name that a harness reports, if `name` is that name in another case. */
  respeltTool(name: string, harness: string): string | undefined {
    const known = Object.keys(toolRows).find((each) => each !== name && each.toLowerCase() === name.toLowerCase());
    return known && this.tool(known, harness)?.state === "honored" ? known : undefined;
  }

  tracksTool(name: string): boolean {
    return lookUp(toolRows, name) !== undefined;
  }

  /** False for Claude's to-do tools on a harness that has none, where a policy on them has nothing to act on. */
  hasCounterpart(name: string, harness: string): boolean {
    return !TODO_TOOLS.includes(name) || this.tool("TodoWrite", harness)?.state === "honored";
  }

  /** The same project's matrix in another release. */
  at(release: Release): Matrix {
    return release === this.release ? this : cached(this.others, release, () => new Matrix(release, this.custom));
  }

  /** The first later release in which the harness's cell passes `test`. */
  firstRelease<F extends Feature>(
    feature: F,
    harness: string,
    test: (cell: CellOf<F>) => boolean,
  ): Release | undefined {
    const history = this.historyOf(ROWS[feature], harness) ?? [];
    const later = history.filter(({ since }) => !during(this.release, { since }));
    return later.find(({ since = this.release }) => test(this.at(since).cell(feature, harness)))?.since;
  }

  private cellIn(row: MatrixRow, harness: string): Cell {
    return this.historyOf(row, harness)?.findLast(({ since }) => during(this.release, { since })) ?? UNKNOWN;
  }

  private historyOf(row: MatrixRow, harness: string): readonly Cell[] | undefined {
    return lookUp<readonly Cell[]>(row, this.custom.get(harness)?.extends ?? harness);
  }
}
