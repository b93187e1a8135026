import { type Expression, subexpressions } from "./tree.ts";

type Field = Extract<Expression, { type: "Field" }>;

const SEARCHES = ["contains", "starts_with", "ends_with"];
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
    return side.isQuoted ? side !== left && left?.type !== "Literal" : BOOLEAN.test(side.name);
  });
}

export function asLiteral({ name, isQuoted }: Field): string {
  if (!isQuoted) return `\`${name.toLowerCase()}\``;
  return name.includes("\\")
    ? `\`${JSON.stringify(name).replaceAll("`", "\\`")}\``
    : `'${name.replaceAll("'", "\\'")}'`;
}
