// Python's syntax tree, from @lezer/python.
import { lazy, memoizedLately } from "../../base/collections.ts";

/** `type` is the name that the grammar gives. A keyword is a node of its own, named as it is spelt. */
export interface PythonNode {
  readonly type: string;
  readonly text: string;
  readonly start: number;
  /** Without comments, brackets and separators. */
  readonly children: readonly PythonNode[];
}

/** Neither is set for a text that is too long or too deep. */
export interface ParsedPython {
  readonly root?: PythonNode;
  readonly errorAt?: number;
}

const MAX_LENGTH = 2 ** 17;
const MAX_DEPTH = 200;
const LEFT_OUT = new Set(["Comment", "(", ")", "[", "]", "{", "}", ",", ".", ":", ";"]);

/** Unpacking the parser's tables takes a tenth of the lint of one file, and most files never need them. */
const parser = lazy(() =>
  (require("@lezer/python") as typeof import("@lezer/python")).parser.configure({ strict: true }),
);

/** The scripts of a suite repeat a few statements many times over. */
export const parsePython = memoizedLately((text: string): ParsedPython => {
  if (text.length > MAX_LENGTH) return {};
  try {
    const cursor = parser().parse(text).cursor();
    const nodeAtCursor = (depth: number): PythonNode => {
      if (depth > MAX_DEPTH) throw new RangeError();
      const { name: type, from: start, to } = cursor;
      const children: PythonNode[] = [];
      if (cursor.firstChild()) {
        do if (!LEFT_OUT.has(cursor.name)) children.push(nodeAtCursor(depth + 1));
        while (cursor.nextSibling());
        cursor.parent();
      }
      return { type, text: text.slice(start, to), start, children };
    };
    return { root: nodeAtCursor(0) };
  } catch (error) {
    if (error instanceof RangeError) return {};
    if (error instanceof SyntaxError) return { errorAt: Number(/\d+/.exec(error.message)) };
    throw error;
  }
});
