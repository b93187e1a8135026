import { listOf, quoted } from "../../../base/words.ts";
import type { TemplateSource } from "../../../framework/fields/sandbox.ts";
import { IgnoredNames, ignoredNames } from "../../../framework/ignored-names.ts";
import type { Plan } from "../../../framework/plan.ts";
import type { Setting } from "../../../framework/setting.ts";
import { ignoredContentOf, mayHoldEnding, templateFolder } from "../../../framework/staging.ts";
import type { Subject, TaskSubject } from "../../../project/subject.ts";
import { set, unsafe } from "../../fix.ts";
import { mayStartWith } from "../../inputs/launches.ts";
import type { Context } from "../../rule.ts";
import { ownSettings, plansWith, reportIfIdle } from "./own-settings.ts";

const MAX_NAMED = 3;

/** What the sandbox is meant to start with, and does not. */
export function checkTemplates(subject: Subject, context: Context<never>): void {
  const key = subject.role === "task" ? ["sandbox", "template_sources"] : ["template_sources"];
  for (const source of ownSettings<TemplateSource[]>(subject, ...key).flatMap((list) => list.items())) {
    checkFolder(source, context);
    if (subject.role === "task" && source.as("repo")) checkRepository(source, subject, context);
  }
  for (const list of ownSettings<string[]>(subject, "sandbox", "ignore_patterns"))
    for (const pattern of list.items()) checkIgnorePattern(pattern, context);
  if (subject.role !== "task") return;
  for (const list of ownSettings<string[]>(subject, "sandbox", "mock_path_dirs"))
    for (const folder of list.items()) checkMocks(folder, context);
}

function checkFolder(source: Setting<TemplateSource>, context: Context<never>): void {
  const { subject, reader, release, report } = context;
  const [folder, includes] = [templateFolder(source, reader), source.as("template_dir")?.get("include_patterns")];
  const content =
    folder === undefined ? undefined : ignoredContentOf(subject.framework, folder, subject.framework.release);
  if (!folder || !content || !includes?.value) return;
  const patterns = includes.value;
  if (patterns.length > 0) {
    const endings = patterns.flatMap((pattern) => /^(?:\*\*\/)?\*(\.[\w.]+)$/.exec(pattern)?.[1] ?? []);
    const mayLetIn =
      endings.length < patterns.length ? content.length > 0 : mayHoldEnding(folder, content, endings, reader);
    if (mayLetIn || patterns.some((pattern) => ignoredNames(release).hides(pattern.replace(/\*/g, "")))) return;
    const message =
      "include_patterns filters nothing: files that it does not match are copied too. It only lets ignored names, such as dist, back in.";
    const isAllDefault = ({ config }: Plan): boolean =>
      config.get("sandbox").get("ignore_patterns").value?.length === 0;
    reportIfIdle({ at: includes, message, isCertain: true }, isAllDefault, context);
    return;
  }
  if (content.length === 0) return;
  const ignored = plansWith(source, subject).map(({ config }) => config.get("sandbox").get("ignore_patterns").value);
  // A name that the author's own list has is left out on purpose.
  const lost = content.filter((path) =>
    ignored.some(
      (entries) =>
        entries && ignoredNames(release, entries).hides(path) && !new IgnoredNames(new Set(entries)).hides(path),
    ),
  );
  if (lost.length === 0) return;
  const isNeeded = lost.some((path) => subject.source.text.includes(path.includes(".") ? path : `${path}/`));
  report({
    at: source.child("path"),
    severity: isNeeded ? "warning" : "info",
    message: `${listOf(lost.slice(0, MAX_NAMED))} will not be copied into the sandbox: the name is on coder-eval's ignore list. To keep it, list it under include_patterns.`,
  });
}

function checkRepository(source: Setting, { task, source: file }: TaskSubject, { report }: Context<never>): void {
  const looksAtFiles = task.view
    .get("success_criteria")
    .items()
    .some(({ children }) => children?.has("path") || children?.has("command"));
  const texts = `${file.text}\n${task.view.get("initial_prompt").value}`;
  if (!looksAtFiles || /(?:^|[\s"'`(/=])repo\/|(?:cd|-C) +(?:\.\/)?repo\b|\*\*\//.test(texts)) return;
  const message = "The clone lands in repo/, not at the top of the sandbox, and nothing in the task names that folder.";
  report({ at: source.child("type"), severity: "info", message });
}

function checkIgnorePattern(at: Setting<string>, { release, report }: Context<never>): void {
  const [, negation = "", pattern = ""] = /^(!?)(.*)$/s.exec(at.value ?? "") ?? [];
  if (!/\/|.\*./.test(pattern) && !/^\*.*\*$/.test(pattern)) return;
  const name = pattern.replace(/^(?:\.?\/|\*\*\/)+|(?:\/\*{0,2})+$/g, "");
  const isName = name !== "" && !/\/|.\*.|^\*.*\*$/.test(name);
  // What is ignored already stays so, and what is not needs no letting in.
  if (isName && ignoredNames(release).has(name) !== (negation === "!")) return;
  report({
    at,
    message: `${quoted(at.value ?? "")} never matches: a pattern is one name, with at most a * at its start or its end.`,
    fixes: isName ? [unsafe(`Change to ${negation}${name}`, set(at, negation + name))] : [],
  });
}

function checkMocks(at: Setting<string>, context: Context<never>): void {
  const { subject, release } = context;
  const folder = at.value;
  // coder-eval makes some folders itself, such as .venv/bin, and refuses those outside the sandbox.
  if (folder === undefined || /^[./]*$|^\/|\.\./.test(folder)) return;
  const isMissing = (plan: Plan): boolean =>
    !mayStartWith(plan, folder, subject) && !ignoredNames(release).hides(folder);
  const message = `The sandbox has no folder ${quoted(folder)}, so it is skipped and the agent runs the real programs. The path is in the sandbox: stage it with a template_dir.`;
  reportIfIdle({ at, message }, isMissing, context);
}
