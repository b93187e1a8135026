import type { Origin } from "../../framework/origin.ts";
import { defineLoadRule } from "./load-rule.ts";

export const unknownKey = defineLoadRule({
  id: "unknown-key",
  summary: "No release of coder-eval has this key.",
  docs: {
    why: "At the top of a task coder-eval ignores an unknown key, and anywhere else it refuses the file. An ignored key that is no typo is only a warning, and one that holds an anchor in use is not reported.",
    bad: "run_limits: { max_turn: 40 }",
    good: "run_limits: { max_turns: 40 }",
  },
  levelOf({ effect, suggestion, at }) {
    if (effect !== "ignored" || suggestion) return undefined;
    return holdsUsedAnchor(at) ? "off" : "warning";
  },
});

function holdsUsedAnchor({ source: { text }, extent }: Origin): boolean {
  return [...text.slice(extent.start, extent.end).matchAll(/\s&([\w-]+)/g)].some(([, name]) =>
    text.includes(`*${name}`, extent.end),
  );
}
