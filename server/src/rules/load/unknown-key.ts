import type { Origin } from "../../framework/origin.ts";
import { fieldsAt } from "../../framework/schema/shapes.ts";
import { prune, rename } from "../fix.ts";
import { defineLoadRule } from "./load-rule.ts";
import { isSlipOf } from "./spelling.ts";

export const unknownKey = defineLoadRule({
  id: "unknown-key",
  summary: "No release of coder-eval has this key.",
  docs: {
    why: "At the top of a task coder-eval ignores an unknown key, and anywhere else it refuses the file. An ignored key that is no typo is only a warning, and one that holds an anchor in use is not reported.",
    fix: "Renames a misspelt key. That is safe for a slip of one letter in a file that does not load; an ignored key would start to apply. A key that resembles none is removed, unless a required key is missing beside it; that is safe where it was ignored.",
    bad: "run_limits: { max_turn: 40 }",
    good: "run_limits: { max_turns: 40 }",
  },
  levelOf({ effect, suggestion, at }) {
    if (effect !== "ignored" || suggestion) return undefined;
    return holdsUsedAnchor(at) ? "off" : "warning";
  },
  fixes({ refusal }, { subject, release }) {
    const { at, effect, suggestion, strayIn } = refusal;
    const key = String(at.key);
    const isIgnored = effect === "ignored";
    const names = strayIn ? [...fieldsAt(strayIn.model, release).keys()] : [];
    const longer = names.filter((name) => name.split("_").includes(key));
    const meant = suggestion ?? (longer.length === 1 ? longer[0] : undefined);
    if (meant && !at.parent?.child(meant).node) {
      return [
        { title: `Rename to ${meant}`, safe: !isIgnored && isSlipOf(key, meant), operations: [rename(at, meant)] },
      ];
    }
    // Its value may be the very one that is missing beside it.
    if (subject.refusals.some(({ kind, at: gap }) => kind === "missing-key" && gap.parent?.node === at.parent?.node))
      return [];
    return [{ title: `Remove ${key}`, safe: isIgnored && !meant, operations: [prune(at)] }];
  },
});

function holdsUsedAnchor({ source: { text }, extent }: Origin): boolean {
  return [...text.slice(extent.start, extent.end).matchAll(/[\s[{,]&([\w-]+)/g)].some(([, name]) =>
    text.includes(`*${name}`, extent.end),
  );
}
