// Reads the config's policies and finds the faults in them. rules/policy/ applies them.

import { parseKeyPath } from "../base/key-path.ts";
import { NEWEST_RELEASE } from "../base/release.ts";
import type { Span } from "../base/text.ts";
import { capitalized, closest } from "../base/words.ts";
import { experiment } from "../framework/fields/experiment.ts";
import { task } from "../framework/fields/task.ts";
import type { ModelShape } from "../framework/schema/shapes.ts";
import { shapeAt } from "../framework/schema/walk.ts";
import type { Setting } from "../framework/setting.ts";
import { asLiteral, mistakenKeys } from "../syntax/jmespath/mistaken-keys.ts";
import { parseExpression } from "../syntax/jmespath/parse.ts";
import { type Expression, ExpressionError, subexpressions } from "../syntax/jmespath/tree.ts";
import { parseRegex } from "../syntax/regex/parse.ts";
import { RegexError } from "../syntax/regex/tree.ts";
import { spanInScalar } from "../yaml/scalar-offsets.ts";
import type { Policy } from "./config-fields.ts";

const KEY_PATH = /^[\w-]+(?:\.[\w-]+|\[\d+\])*$/;

/** What a policy can be `on`: the shape of that kind of file, and the variables that hold parts of it. */
const POLICY_TARGETS = {
  task: { shape: task, variables: ["task", "inherited"] },
  experiment: { shape: experiment, variables: ["experiment"] },
} as const;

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

export function targetOf(policy: Setting<Policy>): (typeof POLICY_TARGETS)[Policy["on"]] {
  return POLICY_TARGETS[policy.get("on").value ?? "task"];
}

export function conditionOf(policy: Setting<Policy>): { at: Setting; tree: Expression | ExpressionError } {
  const at = policy.get("forbid").isSet ? policy.get("forbid") : policy.get("require");
  return { at, tree: parseExpression(at.value ?? "", variablesOn(policy.get("on").value ?? "task")) };
}

/** The names that an expression may use after a `$`. */
export function variablesOn(kind: Policy["on"]): string[] {
  return [...Object.keys(pathVariables("")), ...POLICY_TARGETS[kind].variables];
}

/** A fault of a part of the text at `at`. */
export function faultWithin(at: Setting, within: Span, message: string): PolicyFault {
  const { node, source } = at.origin;
  return { at, message, span: node?.kind === "scalar" ? spanInScalar(source.text, node, within) : undefined };
}

/** What would keep a policy from ever being checked as it is meant. */
export function faultOf(policy: Setting<Policy>): PolicyFault | undefined {
  const { at, tree } = conditionOf(policy);
  if (tree instanceof ExpressionError) {
    const verdict = tree.code ? "cannot be used" : "is not valid JMESPath";
    return faultWithin(at, tree.span, `${at.name} ${verdict}: ${tree.message}.`);
  }
  const [key] = mistakenKeys(tree);
  if (key)
    return faultWithin(
      at,
      key.span,
      `JMESPath reads this as the name of a key. For the value, write ${asLiteral(key)}.`,
    );
  const each = policy.get("each");
  const { shape } = targetOf(policy);
  return (
    patternFault(at, tree) ??
    keyPathFault(each, shape) ??
    keyPathFault(policy.get("at"), each.isSet ? undefined : shape) ??
    listFault(each, shape)
  );
}

function patternFault(at: Setting, tree: Expression): PolicyFault | undefined {
  for (const node of subexpressions(tree)) {
    const pattern = node.type === "Function" && node.name === "matches" ? node.children[1] : undefined;
    if (pattern?.type !== "Literal") continue;
    const regex = parseRegex(String(pattern.value));
    if (regex instanceof RegexError) return faultWithin(at, pattern.span, `This is no valid regex: ${regex.message}.`);
  }
  return undefined;
}

/** `top` is the shape of the file, where the path starts there. */
function keyPathFault(at: Setting<string | null>, top: ModelShape | undefined): PolicyFault | undefined {
  if (typeof at.value !== "string") return undefined;
  if (!KEY_PATH.test(at.value))
    return { at, message: `${at.name} takes a key path, such as agent.plugins, and no other expression.` };
  // A team may have keys of its own, so only a near miss is refused.
  const [key] = parseKeyPath(at.value);
  const meant = top && closest(String(key), Object.keys(top.fields));
  if (!meant || meant === key) return undefined;
  return { at, message: `${capitalized(top.name)} has no key ${key}. Did you mean ${meant}?` };
}

function listFault(at: Setting<string | null>, top: ModelShape): PolicyFault | undefined {
  const kind = at.value ? shapeAt(top, parseKeyPath(at.value), NEWEST_RELEASE)?.kind : undefined;
  const isNoList = kind === "scalar" || kind === "model" || kind === "union" || kind === "dictionary";
  return isNoList ? { at, message: `each takes a list, and ${at.value} is none.` } : undefined;
}
