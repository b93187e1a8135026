import { lazy } from "../base/collections.ts";
import type { KeyPath } from "../base/key-path.ts";
import type { Span } from "../base/text.ts";
import type { Origin } from "./origin.ts";
import type { ModelShape, UnionShape } from "./schema/shapes.ts";

/** What coder-eval does about a problem. */
export type Effect = "skipped" | "aborts" | "setup-error" | "ignored";

/** Each kind is reported by the rule of that id. */
export type ProblemKind =
  | "yaml-syntax"
  | "duplicate-key"
  | "unknown-key"
  | "misplaced-key"
  | "removed-key"
  | "missing-key"
  | "invalid-value"
  | "invalid-combination"
  | "missing-path"
  | "invalid-dataset"
  | "setup-fails"
  | "harness-rejects-field"
  | "unknown-harness";

/** Something that coder-eval refuses or ignores while it loads, resolves or sets up a task. */
export interface Problem {
  readonly kind: ProblemKind;
  readonly at: Origin;
  /** Narrows or replaces the span of `at`. */
  readonly span?: Span;
  /** The cause and the cure, as whole sentences. The rule adds the effect. */
  readonly message: string;
  /** The harness that refuses. `message` then completes a sentence that starts with one or more such names. */
  readonly harness?: string;
  /** Unset until `diagnose` gives it the effect of the stage that found it. */
  readonly effect?: Effect;
  readonly related?: readonly { readonly at: Origin; readonly message: string }[];
  /** The key or the value that was probably meant. */
  readonly suggestion?: string;
  /** The full path that a misplaced key should have. */
  readonly belongsAt?: KeyPath;
  /** The keys beside a stray one that its content would suit. */
  readonly fits?: readonly string[];
  /** A stray key says something that the author wants, so removing it is no cure. */
  readonly isMeant?: boolean;
  /** A key or a type that no release of ours has. */
  readonly isUnknownName?: boolean;
  /**
   * Set where the keys, types and bounds show it, which can be learned of a newer release. Otherwise a validator or
   * coder-eval's behaviour does. `converted`: they show it, unless a validator changes the value first.
   */
  readonly shownBy?: "fields" | "converted";
  /** task-lint stopped reading, so what coder-eval does is not known. */
  readonly isOurLimit?: boolean;
  /** Where a key was not expected; `diagnose` works out why. */
  readonly strayIn?: ChosenModel & { readonly key: string };
}

/** A model, and the union and type that chose it. */
export interface ChosenModel {
  readonly model: ModelShape;
  readonly union?: UnionShape;
  readonly tag?: string;
}

export interface Refusal extends Problem {
  readonly effect: Effect;
}

/** Whether it keeps a task from being resolved. */
export function isBlocking({ effect }: Refusal): boolean {
  return effect === "skipped" || effect === "aborts";
}

/** The same for all origins of one place. */
export function placeKey({ source, path }: Pick<Origin, "source" | "path">): string {
  return `${source.path} ${path.join("\0")}`;
}

/** A filter for new problems: validating a value again repeats what was already said of its place. */
export function notAmong(known: readonly Problem[]): (problem: Problem) => boolean {
  const keyOf = ({ at, kind }: Problem): string => `${kind} ${placeKey(at)}`;
  const keys = lazy(() => new Set(known.map(keyOf)));
  return (problem) => !keys().has(keyOf(problem));
}
