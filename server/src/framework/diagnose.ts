// Turns the raw problems of loading a file into refusals that each name one cause.

import { cached, groupBy, lookUp, memoized } from "../base/collections.ts";
import { formatKeyPath, type KeyPath } from "../base/key-path.ts";
import { during, formatRange, type Release, releaseAfter } from "../base/release.ts";
import { closest, listOf, nearOpposite, quoted } from "../base/words.ts";
import { modelOfFile, type Vocabulary } from "./models.ts";
import type { Origin } from "./origin.ts";
import { type ChosenModel, type Effect, type Problem, placeKey, type Refusal } from "./problem.ts";
import { keysSuiting, keysWrappedBy, mayStandIn, shareKnown, synonymOf } from "./resemblance.ts";
import { branchesAt, fieldsAt, historyOf, type ModelShape, type Shape } from "./schema/shapes.ts";
import { fieldIn, modelsOf, shapeAt } from "./schema/walk.ts";

/** A stray key of an experiment turns up again in every task that is merged with it. */
const explanationsAt = memoized((_: Vocabulary) => memoized((_: Origin) => new Map<string, Partial<Problem>>()));

/** Gives each problem its effect, says why each stray key is one, and drops problems that only follow from another. */
export function diagnose(problems: readonly Problem[], vocabulary: Vocabulary, stageEffect: Effect): Refusal[] {
  if (problems.length === 0) return [];
  const { release } = vocabulary;
  const refusals = problems.map((problem): Refusal => {
    const { strayIn, at } = problem;
    if (!strayIn) return { ...problem, effect: problem.effect ?? stageEffect };
    const effect = strayIn.model.extraKeys === "ignored" ? "ignored" : stageEffect;
    const explain = (): Partial<Problem> => explainStrayKey(at, strayIn.key, strayIn, vocabulary);
    const place = `${strayIn.tag} ${strayIn.model.name}`;
    const explanation =
      at.source.kind === "experiment" ? cached(explanationsAt(vocabulary)(at), place, explain) : explain();
    return { ...problem, span: at.keySpan, effect, ...explanation };
  });
  const missing = groupBy(
    refusals.filter(({ kind }) => kind === "missing-key"),
    ({ at }) => placeKey(at),
  );
  const explained = new Set<Refusal>();
  const causes = refusals.map((refusal) => {
    const consequences = pathsMeantBy(refusal, release).flatMap(
      (path) => missing.get(placeKey({ source: refusal.at.source, path })) ?? [],
    );
    for (const consequence of consequences) explained.add(consequence);
    return consequences[0] ? { ...refusal, effect: consequences[0].effect } : refusal;
  });
  return pairedUp(
    causes.filter((refusal) => !explained.has(refusal)),
    release,
  );
}

/** One unknown key that can stand for the one key that is missing beside it is one fault. */
function pairedUp(refusals: readonly Refusal[], release: Release): Refusal[] {
  const replaced = new Map<Refusal, Refusal[]>();
  for (const siblings of groupBy(refusals, ({ at }) => at.parent?.node).values()) {
    const [gap, ...otherGaps] = siblings.filter(({ kind }) => kind === "missing-key");
    if (!gap || otherGaps.length > 0) continue;
    const suggestion = String(gap.at.key);
    const [stray, ...rivals] = siblings.filter(
      ({ at, strayIn, isUnknownName, ...known }) =>
        strayIn &&
        isUnknownName &&
        !known.suggestion &&
        !known.isMeant &&
        mayStandIn(at, suggestion, strayIn.model, release),
    );
    if (!stray?.strayIn || rivals.length > 0) continue;
    const message = `${notAKey(stray.strayIn.key, stray.strayIn)} Did you mean ${suggestion}, which is missing?`;
    replaced.set(gap, []).set(stray, [{ ...stray, suggestion, message, effect: gap.effect }]);
  }
  return refusals.flatMap((refusal) => replaced.get(refusal) ?? refusal);
}

function notAKey(key: string, { model }: ChosenModel): string {
  return `${quoted(key)} is not a key of ${model.name}.`;
}

/** The keys that a stray one may be the author's attempt at. */
function pathsMeantBy({ at, suggestion, belongsAt, strayIn, isMeant }: Refusal, release: Release): KeyPath[] {
  if (!strayIn) return [];
  const beside = (key: string): KeyPath => [...at.path.slice(0, -1), key];
  const wrapped = isMeant ? keysWrappedBy(at, strayIn.model, release).map(beside) : [];
  const meant = suggestion ?? historyOf(strayIn.model, String(at.key)).at(-1)?.replacedBy;
  const path = belongsAt ?? (meant && beside(meant));
  return path ? [path, ...wrapped] : wrapped;
}

function explainStrayKey(at: Origin, key: string, place: ChosenModel, vocabulary: Vocabulary): Partial<Problem> {
  const { release, models } = vocabulary;
  const root = modelOfFile(at.source, vocabulary);
  const fields = fieldsAt(place.model, release);
  const canonical = [...fields].find(([, field]) => field.aliases?.includes(key))?.[0];
  if (canonical)
    return {
      kind: "invalid-combination",
      message: `${key} is another name for ${canonical}, which is set or inherited too. Write ${canonical} alone.`,
    };
  const known = explainByRelease(key, place, release) ?? explainByHarness(key, place, release);
  if (known) return known;
  const unknown = (hint: string, more: Partial<Problem>): Partial<Problem> => ({
    kind: "unknown-key",
    message: notAKey(key, place) + hint,
    isUnknownName: true,
    ...more,
  });
  const synonym = synonymOf(at, place.model, root, release);
  if (synonym) {
    const name = String(synonym.at(-1));
    return fields.has(name)
      ? unknown(` Did you mean ${name}?`, { suggestion: name, isMeant: true })
      : unknown(` Did you mean ${formatKeyPath(synonym)}?`, { isMeant: true });
  }
  const fits = keysSuiting(at, place.model, release);
  const belongsAt = root && byContent(at, rightfulPath(at, root, release), fits, root, release);
  if (belongsAt)
    return {
      kind: "misplaced-key",
      message: `${key} does not belong here. Write it ${belongsAt.join() === key ? "at the top level" : `as ${formatKeyPath(belongsAt)}`}.`,
      belongsAt,
    };
  if (place.model === models.task && shapeAt(models.experiment, ["defaults", key], release)) {
    return { kind: "misplaced-key", message: `${key} belongs in an experiment, not in a task.` };
  }
  const wrapped = fits.length === 0 ? keysWrappedBy(at, place.model, release) : [];
  if (wrapped.length > 0)
    return unknown(` Write ${listOf(wrapped)} in its place, with no block around.`, { isMeant: true });
  const suggestion = closest(key, fields.keys());
  const opposite = suggestion ? undefined : nearOpposite(key, fields.keys());
  if (opposite) return unknown(` There is ${opposite}, which means something else.`, { isMeant: true });
  const likeness = fits.length > 0 ? ` What it holds looks like ${listOf(fits, "or")}.` : "";
  const hint = suggestion ? ` Did you mean ${suggestion}?` : otherTypesHint(key, place, release) || likeness;
  return unknown(hint, { suggestion, fits });
}

function explainByRelease(
  key: string,
  { model, union, tag }: ChosenModel,
  release: Release,
): Partial<Problem> | undefined {
  if (model.goneKeys?.includes(key))
    return { kind: "removed-key", message: `${key} is gone from the coder-eval that was learned.` };
  const retired = lookUp(model.retired, key);
  if (retired) return { kind: "removed-key", message: `${key} is left over from before coder-eval 0.8.2. ${retired}` };
  const isUntyped = union !== undefined && tag === undefined;
  if (isUntyped && branchesWith(key, { model, union }, release).length > 0) return undefined;
  const history = (isUntyped ? Object.values(union.branches) : [model]).flatMap((branch) => historyOf(branch, key));
  const [first, last] = [history[0], history.at(-1)];
  if (!first || !last) return undefined;
  if (last.until && !during(release, { until: last.until })) {
    return {
      kind: "removed-key",
      message: `${key} was removed in coder-eval ${releaseAfter(last.until)}. ${last.successor ?? ""}`.trim(),
    };
  }
  return {
    kind: "removed-key",
    message: `coder-eval ${release} has no ${key} yet. It is in ${formatRange({ since: first.since, until: last.until })}.`,
  };
}

function explainByHarness(key: string, place: ChosenModel, release: Release): Partial<Problem> | undefined {
  const owners = place.union?.untagged ? branchesWith(key, place, release) : [];
  if (owners.length === 0) return undefined;
  const message = place.tag
    ? `cannot take ${key}, which is for ${listOf(owners)} only.`
    : `${key} is for ${listOf(owners)} only, so the same agent block has to set type; --type comes too late.`;
  return { kind: "harness-rejects-field", harness: place.tag, message };
}

function otherTypesHint(key: string, place: ChosenModel, release: Release): string {
  const owners = branchesWith(key, place, release);
  return owners.length > 0 && owners.length <= 3 ? ` It is a key of ${listOf(owners)}.` : "";
}

function branchesWith(key: string, { union }: ChosenModel, release: Release): string[] {
  return (union ? branchesAt(union, release) : [])
    .filter(([, model]) => fieldsAt(model, release).has(key))
    .map(([tag]) => tag);
}

/** A block belongs where its keys do: `limits: { max_turns: 5 }` is run_limits, though the sandbox has `limits`. */
function byContent(
  at: Origin,
  byName: KeyPath | undefined,
  [fit]: readonly string[],
  root: ModelShape,
  release: Release,
): KeyPath | undefined {
  const shape = byName && shapeAt(root, byName, release);
  return fit && shape && shareKnown(at, shape, release) === 0 ? [...at.path.slice(0, -1), fit] : byName;
}

/** The nearest mapping that has such a key: one below the holder, or at or below one of its ancestors. */
function rightfulPath(at: Origin, root: ModelShape, release: Release): KeyPath | undefined {
  const key = String(at.key);
  const holder = at.path.slice(0, -1);
  // A key of one item is rarely meant for the file: `timeout` on a criterion is not the sandbox's.
  const nearestItem = holder.findLastIndex((step) => typeof step === "number") + 1;
  for (let depth = holder.length; depth >= nearestItem; depth--) {
    const base = holder.slice(0, depth);
    const shape = shapeAt(root, base, release);
    const found =
      shape &&
      pathsTo(key, shape, release, at.source.kind === "experiment" && depth === 0 ? 2 : 1)
        .map((path) => [...base, ...path])
        .find((path) => formatKeyPath(path) !== formatKeyPath(at.path));
    if (found) return found;
  }
  return undefined;
}

function pathsTo(key: string, shape: Shape, release: Release, depth: number): KeyPath[] {
  const here = fieldIn(shape, key, release) ? [[key]] : [];
  const fields =
    depth === 0
      ? []
      : modelsOf(shape, release)
          .slice(0, 1)
          .flatMap((model) => [...fieldsAt(model, release)]);
  return [
    ...here,
    ...fields.flatMap(([name, field]) => pathsTo(key, field.shape, release, depth - 1).map((path) => [name, ...path])),
  ];
}
