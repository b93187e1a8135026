import { parseKeyPath } from "../base/key-path.ts";
import { NEWEST_RELEASE } from "../base/release.ts";
import type { Span } from "../base/text.ts";
import { closest } from "../base/words.ts";
import { task } from "../framework/fields/task.ts";
import { fieldsAt } from "../framework/schema/shapes.ts";
import { shapeAt } from "../framework/schema/walk.ts";
import type { Setting } from "../framework/setting.ts";
import { asLiteral, mistakenKeys } from "../syntax/jmespath/mistaken-keys.ts";
import { parseExpression } from "../syntax/jmespath/parse.ts";
import { type Expression, ExpressionError } from "../syntax/jmespath/tree.ts";
import { spanInScalar } from "../yaml/scalar-offsets.ts";
import type { Policy } from "./config-fields.ts";

const KEY_PATH = /^[\w-]+(?:\.[\w-]+|\[\d+\])*$/;

export interface PolicyFault {
  readonly at: Setting;
  readonly message: string;
  readonly span?: Span;
}

/** What an expression can see of a file, given its path from the config's folder. */
export function pathVariables(path: string): Record<string, unknown> {
  const folders = path.split("/");
  const file = folders.pop() ?? "";
  return { path, name: file.replace(/\.[^.]*$/, ""), folder: folders.at(-1) ?? "", folders };
}

export function conditionOf(policy: Setting<Policy>): { at: Setting; tree: Expression | ExpressionError } {
  const at = policy.get("forbid").isSet ? policy.get("forbid") : policy.get("require");
  return { at, tree: parseExpression(at.value ?? "", Object.keys(pathVariables(""))) };
}

/** What would keep a policy from ever being checked as it is meant. */
export function faultOf(policy: Setting<Policy>): PolicyFault | undefined {
  const { at, tree } = conditionOf(policy);
  const inside = (within: Span, message: string): PolicyFault => {
    const { node, source } = at.origin;
    return { at, message, span: node?.kind === "scalar" ? spanInScalar(source.text, node, within) : undefined };
  };
  if (tree instanceof ExpressionError)
    return inside(tree.span, `${at.name} ${tree.code ? "cannot be used" : "is not valid JMESPath"}: ${tree.message}.`);
  const [key] = mistakenKeys(tree);
  if (key) return inside(key.span, `JMESPath reads this as the name of a key. For the value, write ${asLiteral(key)}.`);
  const each = policy.get("each");
  return keyPathFault(each, true) ?? keyPathFault(policy.get("at"), !each.isSet) ?? listFault(each);
}

function keyPathFault(at: Setting<string | null>, startsAtTask: boolean): PolicyFault | undefined {
  if (typeof at.value !== "string") return undefined;
  if (!KEY_PATH.test(at.value))
    return { at, message: `${at.name} takes a key path, such as agent.plugins, and no other expression.` };
  // A team may have keys of its own, so only a near miss is refused.
  const [key] = parseKeyPath(at.value);
  const meant = startsAtTask && closest(String(key), fieldsAt(task, NEWEST_RELEASE).keys());
  return meant && meant !== key ? { at, message: `A task has no key ${key}. Did you mean ${meant}?` } : undefined;
}

function listFault(at: Setting<string | null>): PolicyFault | undefined {
  const kind = at.value ? shapeAt(task, parseKeyPath(at.value), NEWEST_RELEASE)?.kind : undefined;
  const isNoList = kind === "scalar" || kind === "model" || kind === "union" || kind === "dictionary";
  return isNoList ? { at, message: `each takes a list, and ${at.value} is none.` } : undefined;
}
