import { cached } from "../../base/collections.ts";
import { type KeyPath, startsWithPath } from "../../base/key-path.ts";
import type { Workspace } from "../../project/workspace.ts";
import type { Fix, Operation } from "../../rules/fix.ts";
import type { Finding } from "../finding.ts";
import { type LintResult, lint } from "../lint.ts";
import { Draft, type FileChanges } from "./draft.ts";

export interface FixAllOptions {
  readonly unsafe?: boolean;
  /** Narrows the fixes to make, for instance to those in one file. */
  takes?(fix: Fix, finding: Finding): boolean;
}

export interface FixAllResult extends FileChanges {
  readonly applied: readonly { readonly finding: Finding; readonly fix: Fix }[];
  readonly declined: readonly { readonly finding: Finding; readonly fix: Fix; readonly reason: string }[];
  /** The lint of the files as they would be. */
  readonly remaining: LintResult;
}

/** Far more than fixes need that build on each other. It ends two fixes that undo each other. */
const MAX_ROUNDS = 100;

/** Makes the first allowed fix that works of each finding, and lints again, until none is left. Nothing is written. */
export function fixAll(workspace: Workspace, paths: readonly string[], options: FixAllOptions = {}): FixAllResult {
  const draft = new Draft(workspace);
  const applied: FixAllResult["applied"][number][] = [];
  const reasons = new Map<string, string>();
  for (let round = 0; ; round++) {
    const remaining = lint(draft.workspace, paths);
    const declined: FixAllResult["declined"][number][] = [];
    const claims = new Claims();
    for (const finding of round < MAX_ROUNDS ? remaining.findings : []) {
      const fixes = finding.fixes.filter(
        (fix) => (fix.safe || options.unsafe) && (options.takes?.(fix, finding) ?? true),
      );
      const refusals: typeof declined = [];
      for (const fix of fixes) {
        if (claims.overlap(fix)) break;
        const identity = JSON.stringify(fix.operations);
        const reason = reasons.get(identity) ?? draft.apply(fix, remaining.files);
        if (reason === undefined) {
          claims.add(fix);
          applied.push({ finding, fix });
          break;
        }
        // A syntax error may be mended in this round; any other answer would be as slow again, and the same.
        if (!reason.includes("syntax error")) reasons.set(identity, reason);
        refusals.push({ finding, fix, reason });
      }
      if (refusals.length === fixes.length) declined.push(...refusals.slice(0, 1));
    }
    if (claims.isEmpty) return { ...draft.changes(), applied, declined, remaining };
  }
}

/** The places that this round has changed. Another fix there was worked out from old text, and waits for the next. */
class Claims {
  private readonly byFile = new Map<string, KeyPath[]>();

  get isEmpty(): boolean {
    return this.byFile.size === 0;
  }

  add({ operations }: Fix): void {
    for (const operation of operations) cached(this.byFile, operation.file, () => []).push(...pathsOf(operation));
  }

  overlap({ operations }: Fix): boolean {
    return operations.some((operation) =>
      this.byFile
        .get(operation.file)
        ?.some((taken) =>
          pathsOf(operation).some((path) => startsWithPath(path, taken) || startsWithPath(taken, path)),
        ),
    );
  }
}

function pathsOf(operation: Operation): KeyPath[] {
  if (!("path" in operation)) return [[]];
  const { path } = operation;
  if (operation.op === "move") return [path, operation.to];
  if (operation.op === "rename") return [path, [...path.slice(0, -1), operation.key]];
  return [operation.op === "remove" && typeof path.at(-1) === "number" ? path.slice(0, -1) : path];
}
