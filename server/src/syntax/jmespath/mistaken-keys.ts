import { type Expression, subexpressions } from "./tree.ts";

type Field = Extract<Expression, { type: "Field" }>;

const SEARCHES = ["contains", "starts_with", "ends_with", "matches"];
const BOOLEAN = /^(?:[Tt]rue|[Ff]alse)$/;

/** The keys that stand where a value is meant, as in `state == "done"`, from left to right. */
export function mistakenKeys(tree: Expression): Field[] {
  return subexpressions(tree)
    .flatMap(mistakenIn)
    .sort((left, right) => left.span.start - right.span.start);
}

function mistakenIn(node: Expression): Field[] {
  if (node.type !== "Comparator" && !(node.type === "Function" && SEARCHES.includes(node.name))) return [];
  const [left] = node.children;
  return node.children.filter((side): side is Field => {
    if (side.type !== "Field") return false;
    if (!side.isQuoted) return BOOLEAN.test(side.name);
    // Such a key has no other spelling, and a text is neither ordered nor equal to a count.
    const mayBeKey = needsQuotes(side) && (isCount(left) || isOrdering(node));
    return side !== left && left?.type !== "Literal" && !mayBeKey;
  });
}

function needsQuotes({ name }: Field): boolean {
  return /^[a-z_][\w-]*-\w+$/i.test(name);
}

function isCount(node: Expression | undefined): boolean {
  return node?.type === "Function" && node.name === "length";
}

function isOrdering(node: Expression): boolean {
  return node.type === "Comparator" && node.name !== "EQ" && node.name !== "NE";
}

export function asLiteral({ name, isQuoted }: Field): string {
  if (!isQuoted) return `\`${name.toLowerCase()}\``;
  return name.includes("\\")
    ? `\`${JSON.stringify(name).replaceAll("`", "\\`")}\``
    : `'${name.replaceAll("'", "\\'")}'`;
}
