import type { Origin } from "../../framework/origin.ts";
import { prune, rename } from "../fix.ts";
import { defineLoadRule } from "./load-rule.ts";
import { isSlipOf } from "./spelling.ts";

export const unknownKey = defineLoadRule({
  id: "unknown-key",
  summary: "No release of coder-eval has this key.",
  docs: {
    why: "At the top of a task coder-eval ignores an unknown key, and anywhere else it refuses the file. An ignored key that is no typo is only a warning, and one that holds an anchor in use is not reported.",
    fix: "Renames a misspelt key. That is safe for a slip of one letter in a file that does not load; an ignored key would start to apply. A key that resembles none is removed, which is safe where it was ignored.",
    bad: "run_limits: { max_turn: 40 }",
    good: "run_limits: { max_turns: 40 }",
  },
  levelOf({ effect, suggestion, at }) {
    if (effect !== "ignored" || suggestion) return undefined;
    return holdsUsedAnchor(at) ? "off" : "warning";
  },
  fixes({ refusal: { at, effect, suggestion } }) {
    const isIgnored = effect === "ignored";
    const key = String(at.key);
    if (!suggestion) return [{ title: `Remove ${key}`, safe: isIgnored, operations: [prune(at)] }];
    if (at.parent?.child(suggestion).node) return [{ title: `Remove ${key}`, safe: false, operations: [prune(at)] }];
    return [
      {
        title: `Rename to ${suggestion}`,
        safe: !isIgnored && isSlipOf(key, suggestion),
        operations: [rename(at, suggestion)],
      },
    ];
  },
});

function holdsUsedAnchor({ source: { text }, extent }: Origin): boolean {
  return [...text.slice(extent.start, extent.end).matchAll(/[\s[{,]&([\w-]+)/g)].some(([, name]) =>
    text.includes(`*${name}`, extent.end),
  );
}
