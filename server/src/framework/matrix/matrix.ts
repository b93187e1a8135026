import { cached, lookUp } from "../../base/collections.ts";
import { during, NEWEST_RELEASE, type Release, releasesBefore } from "../../base/release.ts";
import { agent, type BuiltInHarness } from "../fields/agent.ts";
import { branchesAt } from "../schema/shapes.ts";
import { agentRows } from "./agent-rows.ts";
import { type Cell, faked, type MatrixRow, read, type State } from "./cells.ts";
import { limitRows, MODEL_CALLS } from "./limit-rows.ts";
import { programOf } from "./programs.ts";
import { sandboxRows } from "./sandbox-rows.ts";
import { CLAUDE_CODE_TOOLS, PATCH_TOOL_MODELS, TODO_TOOLS, type ToolData, toolRows } from "./tool-rows.ts";
import { traitRows } from "./trait-rows.ts";

export const ROWS = { ...agentRows, ...limitRows, ...sandboxRows };

export type Feature = keyof typeof ROWS;
export type Trait = keyof typeof traitRows;
export type CellOf<F extends Feature> = CellIn<(typeof ROWS)[F]>;
type CellIn<Row> = Row extends MatrixRow<infer Data> ? Cell<Data> : never;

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
  private readonly cells = new Map<MatrixRow, Map<string, Cell>>();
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
    return (this.declared(feature, harness) ?? this.cellIn(ROWS[feature], harness)) as CellOf<F>;
  }

  trait<T extends Trait>(name: T, harness: string): CellIn<(typeof traitRows)[T]> {
    return this.cellIn(traitRows[name], harness) as CellIn<(typeof traitRows)[T]>;
  }

  /** Whether criteria ever see a call under this name. Undefined for a name that we do not track. */
  tool(name: string, harness: string, model?: string | null): Cell<ToolData> | undefined {
    const row = lookUp(toolRows, name);
    const cell: Cell<ToolData> | undefined = row && this.cellIn(row, harness);
    const patched = model && PATCH_TOOL_MODELS.test(model) && cell?.withPatchTool;
    return patched ? { ...patched, evidence: cell.evidence } : cell;
  }

  /** The name that a harness reports, if `name` is that name in another case. */
  respeltTool(name: string, harness: string): string | undefined {
    const known = Object.keys(toolRows).find((each) => each !== name && each.toLowerCase() === name.toLowerCase());
    return known && this.tool(known, harness)?.state === "honored" ? known : undefined;
  }

  tracksTool(name: string): boolean {
    return lookUp(toolRows, name) !== undefined;
  }

  /** False where a harness cannot do this tool's work, so that a policy on the tool has nothing to act on. */
  hasCounterpart(name: string, harness: string): boolean {
    if (CLAUDE_CODE_TOOLS.includes(name)) return this.builtInOf(harness) === "claude-code";
    const isTodo = TODO_TOOLS.includes(name);
    const cell = this.tool(isTodo ? "TodoWrite" : name, harness);
    // A harness without a tool for skills reads their files.
    if (!cell || name === "Skill") return true;
    return cell.state === "honored" || cell.reportedAs !== undefined || (cell.state === "unknown" && !isTodo);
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

  private declared(feature: Feature, harness: string): Cell | undefined {
    const fields = this.custom.get(harness)?.fields;
    const state = fields?.[feature] ?? (feature === "system_prompt_file" ? fields?.system_prompt : undefined);
    if (!state) return undefined;
    const counts = state === "honored" && feature === "max_turns" ? MODEL_CALLS : {};
    const evidence = { grade: "declared", where: "task-lint.yaml" } as const;
    return { ...counts, state, note: "Declared in task-lint.yaml.", evidence };
  }

  private cellIn(row: MatrixRow, harness: string): Cell {
    const known = cached(this.cells, row, () => new Map<string, Cell>());
    return cached(known, harness, () => {
      const history = this.historyOf(row, harness) ?? [];
      const index = history.findLastIndex(({ since }) => during(this.release, { since }));
      const cell = history[index] ?? UNKNOWN;
      if (cell.evidence.grade !== "real program") return cell;
      // A cell is tried on the last release in which it holds.
      const end = history[index + 1]?.since;
      const program = programOf(this.builtInOf(harness), (end && releasesBefore(end).at(-1)) ?? NEWEST_RELEASE);
      return { ...cell, evidence: program ? { ...cell.evidence, program } : faked(cell.evidence.where) };
    });
  }

  private historyOf(row: MatrixRow, harness: string): readonly Cell[] | undefined {
    return lookUp<readonly Cell[]>(row, this.builtInOf(harness));
  }

  private builtInOf(harness: string): string {
    return this.custom.get(harness)?.extends ?? harness;
  }
}
