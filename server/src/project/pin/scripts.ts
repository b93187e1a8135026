// The release that a Makefile, justfile, package.json or GitHub workflow installs.

import { isText, scalarText, valuesAt } from "../../base/plain-data.ts";
import { lineEnd, withoutBom } from "../../base/text.ts";
import { childKeys, childNode, childNodes, toPlain, type YamlNode } from "../../yaml/nodes.ts";
import { parseYaml } from "../../yaml/parse.ts";
import { RANGE } from "../version-range.ts";
import { type Mention, PACKAGE, VERSION } from "./mention.ts";
import { EXTRAS, inAddress, inSpecifiers, logicalLines } from "./requirement.ts";

/** `$NAME`, `$(NAME)` or `${NAME}`, just's `{{ NAME }}`, and a workflow's `${{ env.NAME }}`. */
const REFERENCE = String.raw`(?:\$\{\{ *env\.|\{\{ *|\$+[({]?)([\w-]+)`;
/** As given to pip, uv or uvx: `coder-eval==X`, `coder-eval@X`, `.../coder_eval.git@vX` or a range. */
const INSTALLED = new RegExp(
  String.raw`(?<![\w-])${PACKAGE}${EXTRAS}(?:(?: *===? *|(?:\.git)?@)["']?v?(?:(${VERSION})(?!\.?[\d*])|${REFERENCE})| *(${RANGE}))`,
  "gi",
);
const USUAL_VARIABLE = "(?:CODER_EVAL_VERSION|coder[-_]eval[-_]version)";
const ACTION = new RegExp(String.raw`uses["']?: *["']?[\w-]+/${PACKAGE}@([\w.]*)`, "gi");

/** The inputs that coder-eval's action had in place of `args`. GitHub ignores one that a tag does not know. */
const OLDER_ACTION_INPUTS = ["tags", "model", "extra-args", "tasks"] as const;

export function inScript(text: string): Mention[] {
  const code = logicalLines(text).join("\n");
  const installed = [...code.matchAll(INSTALLED)].flatMap(([, version, variable, range]) =>
    variable ? inVariable(code, variable) : inSpecifiers(version ?? range ?? ""),
  );
  return [...inVariable(code, USUAL_VARIABLE), ...installed];
}

/** Each version that the variable is set to, or that it falls back on. */
export function inVariable(code: string, name = USUAL_VARIABLE): Mention[] {
  const fallback = String.raw`\$\{\w+:?-|\$\{\{[^}\n]*\|\| *'|env\w*\([^,\n]*, *["']`;
  const assignment = String.raw`(?<![\w.-])${name}["']? *(?:[:?]*=|:-?) *["']?(?:${fallback})?v?(${VERSION})(?!\.?[\d*])`;
  return [...code.matchAll(new RegExp(assignment, "g"))].map(([, version = ""]) => ({ version }));
}

export function inPackageJson(text: string): Mention[] {
  return inScript(
    valuesAt(JSON.parse(withoutBom(text)), "scripts.*")
      .filter(isText)
      .join("\n"),
  );
}

export function inWorkflow(text: string): Mention[] {
  const code = logicalLines(text.replace(/^[ -]*(?:name|description):.*/gm, "")).join("\n");
  // Workflows are long, and a step with neither a full tag nor a version input is not worth their parsing.
  const mayPin = [...code.matchAll(ACTION)].some(
    ([, tag = ""]) => /\.|^\w{40}$/.test(tag) || /(?<![\w-])version["']?:/.test(code),
  );
  const jobs = mayPin ? childNodes(childNode(parseYaml(text, "yaml-1.2").root, "jobs")) : [];
  const steps = jobs.flatMap((job) => childNodes(childNode(job, "steps")));
  return [...steps.flatMap((step) => inActionStep(step, text)), ...inScript(code.replace(ACTION, ""))];
}

/** Whether a step's `uses` is coder-eval's own action. */
export function isAction(uses: string): boolean {
  return /^[\w-]+\/coder[-_]eval@/i.test(uses);
}

/** The action installs the release in its `version` input. That defaults to the tag's own, which `local` means too. */
function inActionStep(step: YamlNode, text: string): Mention[] {
  const [uses, inputs] = [scalarText(toPlain(childNode(step, "uses"))), childNode(step, "with")];
  if (!isAction(uses)) return [];
  const tag = uses.slice(uses.indexOf("@") + 1);
  const version = scalarText(toPlain(childNode(inputs, "version"))) || "local";
  if (version !== "local") {
    const variable = new RegExp(`^${REFERENCE}`).exec(version)?.[1];
    return variable ? inVariable(logicalLines(text).join("\n"), variable) : inSpecifiers(version);
  }
  if (/^[\da-f]{40}$/.test(tag)) {
    // Those who pin an action by its commit, Dependabot among them, name the tag in a comment.
    const { end = 0 } = childNode(step, "uses") ?? {};
    const comment = /#\s*(\S+)/.exec(text.slice(end, lineEnd(text, end)))?.[1] ?? "";
    return inAddress(comment).map(({ version }) => ({ version, whyKept: "it names a commit. Change it by hand" }));
  }
  const older = OLDER_ACTION_INPUTS.find((name) => childKeys(inputs).includes(name));
  const whyKept =
    older && `newer tags of the action ignore the input ${older}. Add a version input, or move it to args`;
  return inAddress(tag).map(({ version }) => ({ version, whyKept }));
}
