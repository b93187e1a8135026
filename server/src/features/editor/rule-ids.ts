import { lookUp } from "../../base/collections.ts";
import { attempt } from "../../base/errors.ts";
import { lineStart, type Span } from "../../base/text.ts";
import { projectOf } from "../../project/governing.ts";
import type { Workspace } from "../../project/workspace.ts";
import { RULES, ruleById } from "../../rules/registry.ts";
import { childKeys, nodeAt, toPlain } from "../../yaml/nodes.ts";
import { explainPolicy, explainRule } from "../explain.ts";
import type { EditorFile } from "./file.ts";
import { code, paragraphs } from "./markdown.ts";
import type { Suggestion } from "./suggestion.ts";

const DIRECTIVE = /#\s*task-lint:\s*(?:ignore(?:-file)?\[([\w\s,-]*)|[\w-]*)$/;

/** The word at an offset in a `# task-lint:` comment. `listed` is set between the brackets. */
export function directiveAt({ source }: EditorFile, offset: number): { span: Span; listed?: string[] } | undefined {
  const comment = source.document.comments.find(({ start, end }) => start < offset && offset <= end);
  const before = comment && source.text.slice(Math.max(comment.start, lineStart(source.text, offset)), offset);
  const match = before?.includes("task-lint") ? DIRECTIVE.exec(before) : undefined;
  if (!match) return undefined;
  const after = source.text.slice(offset, comment?.end);
  const start = offset - (match[0].length - match[0].search(/(?<![\w-])[\w-]*$/));
  const span = { start, end: offset + after.search(/[^\w-]|$/) };
  const list = match[1] === undefined ? undefined : match[1] + (/^[\w\s,-]*(?=\])/.exec(after)?.[0] ?? "");
  const word = source.text.slice(span.start, span.end);
  return { span, listed: list?.split(/[\s,]+/).filter((id) => id !== word) };
}

const IGNORE_SCOPES = { ignore: "in the key or item that it stands by", "ignore-file": "in the whole file" };
const EXAMPLE_VERBS = { matches: "has to match", rejects: "must not match" };

export function directiveSuggestions({ source }: EditorFile, span: Span): Suggestion[] {
  const ignores = Object.entries(IGNORE_SCOPES).map(
    ([label, scope]): Suggestion => ({
      label,
      kind: "snippet",
      span,
      text: `${label}[`,
      snippet: `${label}[$1] \${2:reason}`,
      leadsOn: true,
      detail: `Silences rules ${scope}.`,
    }),
  );
  const examples = Object.entries(source.kind === "task" ? EXAMPLE_VERBS : {}).map(
    ([label, verb]): Suggestion => ({
      label,
      kind: "snippet",
      span,
      text: `${label} `,
      detail: `A text that the regex below ${verb}.`,
    }),
  );
  return [...ignores, ...examples];
}

/** For the word after `task-lint:`, or for a rule's id between its brackets. */
export function directiveDoc(file: EditorFile, word: string): string | undefined {
  const verb = lookUp(EXAMPLE_VERBS, word);
  if (!verb) return ruleDoc(file, word);
  return paragraphs(
    `**${code(word)}**: a text that the regex below ${verb}. It is the rest of the line, or a JSON string.`,
    "It is tried as coder-eval would try it, and a command as each harness records it. Another outcome is a `pattern-example` error.",
  );
}

export function ruleSuggestions(file: EditorFile, span: Span): Suggestion[] {
  const described = [...RULES.map(({ id, summary }) => [id, summary] as const), ...policiesOf(file)];
  return described.map(([id, detail]) => ({ label: id, kind: "rule", span, text: id, detail }));
}

/** The page of a rule, or of a policy of the file's project. */
export function rulePage(workspace: Workspace, path: string, id: string): string | undefined {
  const rule = ruleById(id);
  if (rule) return explainRule(rule);
  const policy = attempt(() => projectOf(workspace, path))?.policies.find((each) => each.id === id);
  return policy && explainPolicy(policy);
}

export function ruleDoc(file: EditorFile, id: string): string | undefined {
  const page = rulePage(file.workspace, file.source.path, id);
  if (page) return page;
  const message = policiesOf(file).get(id);
  return message === undefined ? undefined : paragraphs(`${code(id)} is a policy of this project.`, code(message));
}

/** Messages by id. They are read from the tree, because a config that is being edited may not load. */
function policiesOf({ workspace, source }: EditorFile): Map<string, string> {
  const config = source.kind === "config" ? source.root : projectOf(workspace, source.path).config.origin;
  const policies = config.child("policies").node;
  const textAt = (...path: (string | number)[]): string => String(toPlain(nodeAt(policies, path)) ?? "");
  const entries = childKeys(policies).map((index) => [textAt(index, "id"), textAt(index, "message")] as const);
  return new Map(entries.filter(([id]) => /^[\w-]+$/.test(id)));
}
