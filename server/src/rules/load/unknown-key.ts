import { rememberLast, unique } from "../../base/collections.ts";
import type { Origin } from "../../framework/origin.ts";
import type { Refusal } from "../../framework/problem.ts";
import { fieldsAt } from "../../framework/schema/shapes.ts";
import type { Policy } from "../../project/config-fields.ts";
import { prune, rename } from "../fix.ts";
import { defineLoadRule } from "./load-rule.ts";
import { readingsOf } from "./spelling.ts";

const blocksWithGaps = rememberLast(
  (refusals: readonly Refusal[]) =>
    new Set(refusals.filter(({ kind }) => kind === "missing-key").map(({ at }) => at.parent?.node)),
);

export const unknownKey = defineLoadRule({
  id: "unknown-key",
  summary: "No release of coder-eval has this key.",
  docs: {
    why: "At the top of a task coder-eval ignores an unknown key, and anywhere else it refuses the file. An ignored key that is no typo is only a warning, and one that holds an anchor in use is not reported.",
    fix: "Renames a misspelt key. That is safe for a slip of one letter that only one key is so near to, in a file that does not load; an ignored key would start to apply. A common other word for a key, and a lone stray key beside a missing one, are renamed unsafely. A key is never renamed to its opposite. One that resembles none is removed, unless a required key is missing beside it; that is safe where it was ignored, unless it holds what looks like settings under a wrong name. An ignored key that a policy reads is left as it is.",
    bad: "run_limits: { max_turn: 40 }",
    good: "run_limits: { max_turns: 40 }",
  },
  levelOf({ effect, suggestion, at }) {
    if (effect !== "ignored" || suggestion) return undefined;
    return holdsUsedAnchor(at) ? "off" : "warning";
  },
  fixes({ refusal }, { subject, release }) {
    const { at, effect, suggestion, strayIn, isMeant, fits = [] } = refusal;
    const key = String(at.key);
    const isIgnored = effect === "ignored";
    if (isIgnored && subject.project.policies.some((policy) => mayRead(policy, key))) return [];
    const names = strayIn ? [...fieldsAt(strayIn.model, release).keys()] : [];
    const longer = names.filter((name) => name.split("_").includes(key));
    const meant = suggestion ?? (longer.length === 1 && !isMeant ? longer[0] : undefined);
    if (meant && !at.parent?.child(meant).node) {
      const readings = readingsOf(key, [meant, ...names]);
      const safe = !isIgnored && readings.length === 1 && readings[0] === meant;
      return unique([meant, ...readings])
        .filter((name) => !at.parent?.child(name).node)
        .map((name) => ({ title: `Rename to ${name}`, safe, operations: [rename(at, name)] }));
    }
    if (isMeant) return [];
    // Its value may be the very one that is missing beside it.
    if (blocksWithGaps(subject.refusals).has(at.parent?.node)) return [];
    return [{ title: `Remove ${key}`, safe: isIgnored && !meant && fits.length === 0, operations: [prune(at)] }];
  },
});

function mayRead({ forbid, require, each }: Policy, key: string): boolean {
  return [forbid, require, each].some((text) => text?.split(/[^\w-]+/).includes(key));
}

function holdsUsedAnchor({ source: { text }, extent }: Origin): boolean {
  return [...text.slice(extent.start, extent.end).matchAll(/[\s[{,]&([\w-]+)/g)].some(([, name]) =>
    text.includes(`*${name}`, extent.end),
  );
}
