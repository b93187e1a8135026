import { absolutePath } from "../../base/absolute-path.ts";
import type { KeyPath } from "../../base/key-path.ts";
import { childKeys, childNode, nodeAt, type YamlNode } from "../../yaml/nodes.ts";
import { parseYaml } from "../../yaml/parse.ts";
import { anyOf, isKnown, NAMES_PROGRAM, type Script, UNKNOWN } from "./script.ts";

type Node = YamlNode | undefined;

/** The script of each step of a GitHub workflow. `checkout` is the root of its repository. */
export function workflowScripts(file: string, text: string, checkout: string): Script[] {
  const { root } = parseYaml(text, "yaml-1.2");
  return childrenOf(childNode(root, "jobs")).flatMap((job) =>
    childrenOf(childNode(job, "steps")).map((step): Script => {
      const variables: Record<string, string> = { GITHUB_WORKSPACE: checkout };
      const read = (holder: Node, ...path: KeyPath): string | undefined =>
        scalarsOf(nodeAt(holder, path))[0]?.replace(/\$\{\{([^}]*)\}\}/g, (_, expression: string) =>
          evaluate(expression.trim(), root, job, variables),
        );
      for (const holder of [root, job, step])
        for (const name of childKeys(childNode(holder, "env"))) variables[name] = read(holder, "env", name) ?? "";
      const isAction = NAMES_PROGRAM.test(read(step, "uses") ?? "");
      // The defaults are for `run` steps, and do not reach an action.
      const folder = isAction
        ? read(step, "with", "working-directory")
        : (read(step, "working-directory") ??
          read(job, "defaults", "run", "working-directory") ??
          read(root, "defaults", "run", "working-directory"));
      const runners = scalarsOf(childNode(job, "runs-on")).map((_, index, all) =>
        all.length > 1 ? read(job, "runs-on", index) : read(job, "runs-on"),
      );
      return {
        text: isAction ? actionCommand(read(step, "with", "args") ?? "") : (read(step, "run") ?? ""),
        file,
        folders: [folder && isKnown(folder) ? absolutePath(checkout, folder) : checkout],
        variables,
        isWindows: runners.some((runner) => /^[^{]*windows/i.test(runner ?? "")),
      };
    }),
  );
}

/** coder-eval's own action takes one argument a line. */
function actionCommand(args: string): string {
  const words = args.split("\n").map((line) => line.trim());
  return ["coder-eval run", ...words.filter((word) => /^[^#]/.test(word)).map((word) => JSON.stringify(word))].join(
    " ",
  );
}

/** The values of an expression that only names something that the workflow lists. */
function evaluate(expression: string, root: Node, job: Node, variables: Readonly<Record<string, string>>): string {
  if (expression === "github.workspace") return variables.GITHUB_WORKSPACE ?? UNKNOWN;
  const [, context, name = ""] = /^(?:github\.event\.)?(env|matrix|inputs)\.([\w-]+)$/.exec(expression) ?? [];
  if (context === "env") return Object.hasOwn(variables, name) ? `${variables[name]}` : UNKNOWN;
  const matrix = nodeAt(job, ["strategy", "matrix"]);
  const lists =
    context === "matrix"
      ? [matrix, ...childrenOf(childNode(matrix, "include"))].map((holder) => childNode(holder, name))
      : [nodeAt(root, ["on", "workflow_dispatch", "inputs", name, "options"])];
  const values = lists.flatMap(scalarsOf);
  return values.length > 0 && values.every((value) => /^[\w./*-]+$/.test(value)) ? anyOf(values) : UNKNOWN;
}

function childrenOf(node: Node): Node[] {
  return childKeys(node).map((key) => childNode(node, key));
}

function scalarsOf(node: Node): string[] {
  const items = node?.kind === "sequence" ? node.items : [node];
  return items.flatMap((item) => (item?.kind === "scalar" ? [String(item.datum.value ?? "")] : []));
}
