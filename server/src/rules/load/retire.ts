import type { Origin } from "../../framework/origin.ts";
import { choice, type Fix, remove } from "../fix.ts";

/** Removes a key that coder-eval has given up. The more that it holds, the less that goes without asking. */
export function retire(at: Origin): Fix {
  const title = `Remove ${at.key}`;
  const isOneWord = at.node?.kind === "scalar" && /^[\w-]*$/.test(String(at.node.datum.value));
  if (holdsBareValue(at) || isOneWord) return { title, safe: holdsBareValue(at), operations: [remove(at)] };
  return choice(title, "what it holds would be lost", remove(at));
}

/** A number, a switch or nothing: no text that someone has written. */
export function holdsBareValue({ node }: Origin): boolean {
  return node?.kind === "scalar" && ["int", "float", "bool", "null"].includes(node.datum.type);
}
