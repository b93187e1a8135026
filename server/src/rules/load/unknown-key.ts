import { memoized, unique } from "../../base/collections.ts";
import type { Origin } from "../../framework/origin.ts";
import type { Refusal } from "../../framework/problem.ts";
import { fieldsAt } from "../../framework/schema/shapes.ts";
import { childKeys, childNode, lastLeaf } from "../../yaml/nodes.ts";
import { choice, prune, rename } from "../fix.ts";
import { defineLoadRule } from "./load-rule.ts";
import { readingsOf } from "./spelling.ts";

const blocksWithGaps = memoized(
  (refusals: readonly Refusal[]) =>
    new Set(refusals.filter(({ kind }) => kind === "missing-key").map(({ at }) => at.parent?.node)),
);

export const unknownKey = defineLoadRule({
  id: "unknown-key",
  summary: "No release of coder-eval has this key.",
  docs: {
    why: "At the top of a task coder-eval ignores an unknown key, and anywhere else it refuses the file. An ignored key that is no typo is only a warning, and one that holds an anchor in use is not reported. List the keys that your team reads itself under `own-keys` in task-lint.yaml.",
    fix: "Renames a misspelt key. That is safe for a slip of one letter that only one key is so near to, in a file that does not load; an ignored key would start to apply. A common other word for a key, and a lone stray key beside a missing one, are renamed unsafely. A key is never renamed to its opposite. Only the editor offers to remove a key, to pick among several names, or to rename what may be a line of text that lost its indent. An ignored key that a policy reads is left as it is.",
    bad: "run_limits: { max_turn: 40 }",
    good: "run_limits: { max_turns: 40 }",
  },
  levelOf({ effect, suggestion, at }) {
    if (effect !== "ignored" || suggestion) return undefined;
    return holdsUsedAnchor(at) ? "off" : "warning";
  },
  adviceOn({ at, effect, suggestion, isMeant, fits = [] }) {
    if (mayHaveLostIndent(at)) return "If this line belongs to the text above, indent it.";
    const mayBeOwn = effect === "ignored" && !suggestion && !isMeant && fits.length === 0;
    return mayBeOwn ? "If your team reads it, list it under own-keys in task-lint.yaml." : undefined;
  },
  fixes({ refusal }, { subject, release }) {
    const { at, effect, suggestion, strayIn, isMeant } = refusal;
    const key = String(at.key);
    const names = strayIn ? [...fieldsAt(strayIn.model, release).keys()] : [];
    const longer = names.filter((name) => name.split("_").includes(key));
    const meant = suggestion ?? (longer.length === 1 && !isMeant ? longer[0] : undefined);
    if (meant && !at.parent?.child(meant).node) {
      const readings = readingsOf(key, [meant, ...names]);
      const needsChoice = mayHaveLostIndent(at)
        ? "it may be a line of the text above"
        : readings.length > 1
          ? "several keys are as near"
          : undefined;
      const safe = !needsChoice && effect !== "ignored" && readings[0] === meant;
      return unique([meant, ...readings])
        .filter((name) => !at.parent?.child(name).node)
        .map((name) => ({ title: `Rename to ${name}`, safe, operations: [rename(at, name)], needsChoice }));
    }
    if (isMeant) return [];
    // Its value may be the very one that is missing beside it.
    if (blocksWithGaps(subject.refusals).has(at.parent?.node)) return [];
    return [choice(`Remove ${key}`, "what it holds would be lost", prune(at))];
  },
});

/** A line such as `Note: be brief`, right after a block of text or after more such lines. */
function mayHaveLostIndent({ parent, key }: Origin): boolean {
  const isProse = (name: unknown): boolean => /^[^a-z_]|\s/.test(String(name));
  if (!isProse(key)) return false;
  const keys = childKeys(parent?.node);
  const above = keys.slice(0, keys.indexOf(String(key))).findLast((name) => !isProse(name));
  const leaf = above === undefined ? undefined : lastLeaf(childNode(parent?.node, above));
  return leaf?.kind === "scalar" && leaf.style === "block";
}

function holdsUsedAnchor({ source: { text }, extent }: Origin): boolean {
  return [...text.slice(extent.start, extent.end).matchAll(/[\s[{,]&([\w-]+)/g)].some(([, name]) =>
    text.includes(`*${name}`, extent.end),
  );
}
