import { CST, Lexer } from "yaml";

/** The quote and the brackets that a text leaves open at its end, innermost first. It may not end in a quote. */
export function closersOf(text: string): string {
  const open: string[] = [];
  let last = "";
  let inScalar = false;
  for (const lexeme of new Lexer().lex(text)) {
    last = inScalar ? "" : lexeme;
    if (last === "[" || last === "{") open.push(last === "[" ? "]" : "}");
    else if (last === "]" || last === "}") open.pop();
    else if (last === CST.FLOW_END) open.length = 0;
    inScalar = last === CST.SCALAR;
  }
  return (/^["']/.exec(last)?.[0] ?? "") + open.reverse().join("");
}
