import type { Branch, RegexNode } from "./tree.ts";
import { widthOf } from "./width.ts";

/** The branch is found in every text, since it matches nothing at all at the text's start or at its end. */
export function matchesEveryText(branch: Branch): boolean {
  return (["start", "end"] as const).some((place) => branch.every((node) => matchesNothingAt(node, place)));
}

function matchesNothingAt(node: RegexNode, place: "start" | "end"): boolean {
  switch (node.kind) {
    case "anchor":
      return (place === "start" ? "^A" : "$Z").includes(node.name);
    case "repeat":
      // A possessive repeat keeps what it took, which can make the rest fail.
      if (node.mode === "possessive" && place === "start") return false;
      return node.min === 0 || matchesNothingAt(node.body, place);
    case "group":
      if (node.type === "not-ahead") return place === "end" && widthOf(node.branches).min > 0;
      if (node.type === "not-behind") return place === "start" && widthOf(node.branches).min > 0;
      if (node.type === "atomic" && place === "start") return false;
      return node.branches.some((branch) => branch.every((inner) => matchesNothingAt(inner, place)));
    default:
      return false;
  }
}
