import { relative } from "pathe";
import { memoized } from "../../base/collections.ts";
import { parseKeyPath } from "../../base/key-path.ts";
import type { Origin } from "../../framework/origin.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Policy } from "../../project/config-fields.ts";
import { conditionOf, pathVariables } from "../../project/config-policies.ts";
import type { Project } from "../../project/project.ts";
import { perFile } from "../../project/subject.ts";
import { evaluate } from "../../syntax/jmespath/evaluate.ts";
import type { Expression } from "../../syntax/jmespath/tree.ts";
import { EvaluationError, isTrue } from "../../syntax/jmespath/values.ts";
import { childKeys, toPlain } from "../../yaml/nodes.ts";
import type { Check } from "../rule.ts";

/** The plain data of a task and of its list items, which all policies share. */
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
  const { at: condition, tree } = conditionOf(setting);
  const files = project.globs(policy.files);
  return {
    id: policy.id,
    severity: policy.severity,
    on: {
      task({ source }, { subject, report }) {
        // A line that cannot be read may hold the very key that is asked for.
        if (source.document.problems.length > 0 || (files && !files.matches(source.path))) return;
        const variables = pathVariables(relative(project.root ?? "/", source.path));
        const cannotCheck = (at: Origin, cause: string): void => {
          const related = [{ at: condition, message: "The policy is here" }];
          report({ at, related, message: `This policy cannot be checked here: ${cause}.` });
        };
        const list = policy.each === null ? undefined : descend(source.root, policy.each);
        if (list && list.node?.kind !== "sequence") {
          if (toPlain(list.node) !== null) cannotCheck(list, `${policy.each} is no list`);
          return;
        }
        for (const item of list ? childKeys(list.node).map((index) => list.child(index)) : [source.root]) {
          const at = descend(item, policy.at ?? "");
          try {
            const data = item.node ? plainValuesOf(subject)(item.node) : {};
            if (isTrue(evaluate(tree as Expression, data, variables)) === (policy.forbid !== null))
              report({ at, message: policy.message.trim() });
          } catch (error) {
            if (!(error instanceof EvaluationError)) throw error;
            const advice = error.message.endsWith("null") ? ". Give a missing key a default, as in tags || `[]`" : "";
            cannotCheck(at, error.message + advice);
          }
        }
      },
    },
  };
}

function descend(origin: Origin, path: string): Origin {
  return parseKeyPath(path).reduce((parent: Origin, key) => parent.child(key), origin);
}
