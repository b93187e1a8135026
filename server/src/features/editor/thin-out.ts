import { lineStart } from "../../base/text.ts";
import type { Source } from "../../framework/origin.ts";
import type { YamlNode } from "../../yaml/nodes.ts";

/** The items of a long list that are kept: its first ones, and those around the cursor. */
const KEPT = 50;

/** The text with the far items of long lists blanked, which keeps every offset and makes it quick to parse again. */
export function thinnedOut({ text, document }: Source, offset: number): string {
  let result = text;
  const visit = (node: YamlNode | undefined): void => {
    if (node?.kind === "mapping" && !node.alias) for (const { value } of node.entries.values()) visit(value);
    if (node?.kind !== "sequence" || node.flow || node.alias || node.items.length <= 4 * KEPT) return;
    const starts = node.items.map((item) => lineStart(text, (item.alias ?? item).start));
    const current = starts.findLastIndex((start) => start <= offset);
    const blank = (first: number, next: number): void => {
      const [from = 0, to = 0] = [starts[first], starts[next]];
      if (first < next && from < to)
        result = `${result.slice(0, from)}${" ".repeat(to - from - 1)}\n${result.slice(to)}`;
    };
    blank(KEPT, current - KEPT);
    blank(Math.min(current + KEPT + 1, starts.length - 1), starts.length - 1);
  };
  visit(document.root);
  return result;
}
