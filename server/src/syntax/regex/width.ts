import { memoized } from "../../base/collections.ts";
import { type Branch, isLookaround, type RegexNode, type Width } from "./tree.ts";

// Groups that each refer twice to the one before would otherwise take exponential time.
export const widthOf = memoized((branches: readonly Branch[]): Width => {
  let [min, max] = [Infinity, 0];
  for (const branch of branches) {
    let [shortest, longest] = [0, 0];
    for (const width of branch.map(nodeWidth)) [shortest, longest] = [shortest + width.min, longest + width.max];
    [min, max] = [Math.min(min, shortest), Math.max(max, longest)];
  }
  return { min, max };
});

export function nodeWidth(node: RegexNode): Width {
  switch (node.kind) {
    case "anchor":
      return { min: 0, max: 0 };
    case "group":
      return isLookaround(node) ? { min: 0, max: 0 } : widthOf(node.branches);
    case "conditional":
      return widthOf(node.branches);
    case "backreference":
      return node.width;
    case "repeat": {
      const { min, max } = nodeWidth(node.body);
      return { min: node.min === 0 ? 0 : min * node.min, max: max === 0 || node.max === 0 ? 0 : max * node.max };
    }
    default:
      return { min: 1, max: 1 };
  }
}
