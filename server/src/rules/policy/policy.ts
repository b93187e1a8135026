import { relative } from "pathe";
import { memoized } from "../../base/collections.ts";
import { parseKeyPath } from "../../base/key-path.ts";
import type { Origin } from "../../framework/origin.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Policy } from "../../project/config-fields.ts";
import { conditionOf, pathVariables } from "../../project/config-policies.ts";
import type { Project } from "../../project/project.ts";
import { perFile, type Subject } from "../../project/subject.ts";
import { evaluate } from "../../syntax/jmespath/evaluate.ts";
import { type Expression, subexpressions } from "../../syntax/jmespath/tree.ts";
import { EvaluationError, isTrue } from "../../syntax/jmespath/values.ts";
import { childKeys, toPlain } from "../../yaml/nodes.ts";
import type { Check, Context } from "../rule.ts";
import { inheritedUnder } from "./inherited.ts";

/** The plain data of a file and of its list items, which all policies share. */
const plainValuesOf = perFile(() => memoized(toPlain));

/** Each policy of a project as a check under its own id, so that levels and ignore comments treat it as a rule. */
export function policiesOf(project: Project): readonly Check[] {
  return project.config
    .get("policies")
    .items()
    .map((policy) => toCheck(policy, project));
}

/** A config that has a fault is refused, so every value here is valid. */
function toCheck(setting: Setting<Policy>, project: Project): Check {
  const policy = setting.value as Policy;
  const { at: condition, tree } = conditionOf(setting) as { at: Setting; tree: Expression };
  const [files, excluded] = [project.globs(policy.files), project.globs(policy.exclude)];
  const inherits = subexpressions(tree).some((node) => node.type === "Variable" && node.name === "inherited");

  function check(subject: Subject, { report }: Context<unknown>): void {
    const { root, path, document } = subject.source;
    // A line that cannot be read may hold the very key that is asked for.
    if (document.problems.length > 0 || files?.matches(path) === false || excluded?.matches(path)) return;
    const plain = ({ node }: Origin): unknown => (node ? plainValuesOf(subject)(node) : {});
    const variables = { ...pathVariables(relative(project.root ?? "/", path)), [policy.on]: plain(root) };
    const inEachRun = inherits && subject.role === "task" ? subject.runs.map(inheritedUnder(subject.framework)) : [{}];
    if (inEachRun.includes(undefined)) return;
    const assumes = inherits ? [{ that: "the packaged value stays" } as const] : [];
    const cannotCheck = (at: Origin, cause: string): void => {
      const related = [{ at: condition, message: "The policy is here" }];
      report({ at, related, assumes, message: `This policy cannot be checked here: ${cause}.` });
    };

    const list = policy.each === null ? undefined : descend(root, policy.each);
    if (list && list.node?.kind !== "sequence") {
      if (toPlain(list.node) !== null) cannotCheck(list, `${policy.each} is no list`);
      return;
    }
    for (const item of list ? childKeys(list.node).map((index) => list.child(index)) : [root]) {
      const results = inEachRun.map((inherited) => resultOf(tree, plain(item), { ...variables, inherited }));
      if (results.includes(policy.forbid === null)) continue;
      const at = descend(item, policy.at ?? "");
      const failure = results.find((result) => typeof result === "string");
      if (failure) cannotCheck(at, failure);
      else report({ at, assumes, message: policy.message.trim() });
    }
  }

  return { id: policy.id, severity: policy.severity, on: { [policy.on]: check } };
}

/** Whether the expression is true, or else why it has no result. */
function resultOf(tree: Expression, data: unknown, variables: Record<string, unknown>): boolean | string {
  try {
    return isTrue(evaluate(tree, data, variables));
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    return error.message + (error.message.endsWith("null") ? ". Give a missing key a default, as in tags || `[]`" : "");
  }
}

function descend(origin: Origin, path: string): Origin {
  return parseKeyPath(path).reduce((parent: Origin, key) => parent.child(key), origin);
}
