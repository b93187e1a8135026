import type { Branch, RegexNode } from "./tree.ts";

/** The fewest and the most characters that something can match. */
export interface Width {
  readonly min: number;
  readonly max: number;
}

type Groups = ReadonlyMap<number, readonly Branch[]>;

export function widthOf(branches: readonly Branch[], groups: Groups = new Map()): Width {
  let [min, max] = [Infinity, 0];
  for (const branch of branches) {
    const widths = branch.map((node) => nodeWidth(node, groups));
    min = Math.min(
      min,
      widths.reduce((total, width) => total + width.min, 0),
    );
    max = Math.max(
      max,
      widths.reduce((total, width) => total + width.max, 0),
    );
  }
  return { min, max };
}

function nodeWidth(node: RegexNode, groups: Groups): Width {
  switch (node.kind) {
    case "anchor":
      return { min: 0, max: 0 };
    case "group":
      return /ahead|behind/.test(node.type) ? { min: 0, max: 0 } : widthOf(node.branches, groups);
    case "conditional":
      return widthOf(node.branches, groups);
    case "backreference": {
      const group = groups.get(node.index);
      return group ? widthOf(group, groups) : { min: 0, max: Infinity };
    }
    case "repeat": {
      const { min, max } = nodeWidth(node.body, groups);
      return { min: min * node.min, max: max === 0 || node.max === 0 ? 0 : max * node.max };
    }
    default:
      return { min: 1, max: 1 };
  }
}
