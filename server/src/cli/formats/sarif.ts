import type * as Sarif from "sarif";
import { version } from "../../../../package.json";
import { uniqueBy } from "../../base/collections.ts";
import type { UsageError } from "../../base/errors.ts";
import { explainPolicy, explainRule } from "../../features/explain.ts";
import { digest, steadyKey } from "../../lint/baseline/candidates.ts";
import type { Finding } from "../../lint/finding.ts";
import type { LintResult } from "../../lint/lint.ts";
import { projectOf } from "../../project/governing.ts";
import { isRealFile, type Location } from "../../project/location.ts";
import type { Workspace } from "../../project/workspace.ts";
import { ruleById } from "../../rules/registry.ts";
import { withShortPaths } from "../terminal.ts";
import { checkoutPath } from "./checkout-path.ts";
import { findingsOfError, INVALID_CONFIG } from "./stopped.ts";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const LEVELS = { error: "error", warning: "warning", info: "note" } as const;

export function sarif(result: LintResult, workspace: Workspace): string {
  const { findings, files } = result;
  return logOf(
    result,
    uniqueBy(findings, ({ rule }) => rule).map((finding) => descriptorOf(finding, workspace, files)),
  );
}

export function sarifOfError(error: UsageError): string {
  const findings = findingsOfError(error);
  const { id, summary } = INVALID_CONFIG;
  const rules = findings.map(() => described(id, "error", summary));
  return logOf({ findings, failures: [withShortPaths(error.message)], files: [] }, rules);
}

function logOf(
  { findings, failures, files }: Pick<LintResult, "findings" | "failures" | "files">,
  rules: Sarif.ReportingDescriptor[],
): string {
  const fingerprintsOf = fingerprinter();
  // GitHub refuses a result that lies in no file, so a flag's finding stands at the top of a file that it applies to.
  const anchor = (place: Location): FileOrLocation => (isRealFile(place.file) ? place : { file: files[0] ?? "" });
  const results = findings.map(
    (finding): Sarif.Result => ({
      ruleId: finding.rule,
      ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
      level: LEVELS[finding.severity],
      message: messageOf(isRealFile(finding.file) ? finding.message : `On the command line: ${finding.message}`),
      locations: [locationOf(anchor(finding))],
      relatedLocations: finding.related
        .filter(({ file }) => isRealFile(file))
        .map((place, id) => ({ id, ...locationOf(place), message: messageOf(place.message) })),
      partialFingerprints: fingerprintsOf(finding),
      properties: { key: finding.key, harnesses: finding.harnesses, effect: finding.effect },
    }),
  );
  const invocation: Sarif.Invocation = {
    executionSuccessful: failures.length === 0,
    toolExecutionNotifications: failures.map((failure) => ({ level: "error", message: messageOf(failure) })),
  };
  const run: Sarif.Run = {
    tool: { driver: { name: "task-lint", semanticVersion: version, rules } },
    invocations: [invocation],
    columnKind: "utf16CodeUnits",
    results,
  };
  const log: Sarif.Log = { $schema: SCHEMA, version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

/** An id that names no rule is a policy's. */
function descriptorOf(
  { rule: id, severity, file }: Finding,
  workspace: Workspace,
  files: readonly string[],
): Sarif.ReportingDescriptor {
  const rule = ruleById(id);
  const summary = rule?.summary ?? "A policy of this project.";
  // A finding in a shared experiment may come from the config of a task.
  const policy = rule
    ? undefined
    : [file, ...files].flatMap((each) => projectOf(workspace, each).policies).find((each) => each.id === id);
  const help = rule ? explainRule(rule) : policy ? explainPolicy(policy) : summary;
  return described(id, rule?.severity ?? severity, summary, help);
}

function described(
  id: string,
  severity: Finding["severity"],
  summary: string,
  help = summary,
): Sarif.ReportingDescriptor {
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: summary },
    help: { text: help, markdown: help },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

/** It holds no line, list position or message, so a finding keeps its identity while the file around it changes. */
function fingerprinter(): (finding: Finding) => Record<string, string> {
  const counts = new Map<string, number>();
  return ({ file, rule, key }) => {
    const kind = digest(JSON.stringify([checkoutPath(file), rule, steadyKey(key)]));
    const count = (counts.get(kind) ?? 0) + 1;
    counts.set(kind, count);
    // GitHub reads no other key than the first.
    return { primaryLocationLineHash: `${kind}:${count}`, "taskLint/v1": `${kind}:${count}` };
  };
}

type FileOrLocation = Pick<Location, "file"> & Partial<Location>;

function locationOf({ file, start = { line: 1, column: 1 }, end = start }: FileOrLocation): Sarif.Location {
  return {
    physicalLocation: {
      artifactLocation: { uri: checkoutPath(file).split("/").map(encodeURIComponent).join("/") },
      region: { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column },
    },
  };
}

/** SARIF reads `[text](target)` as a link and `{0}` as a placeholder. Few viewers unescape, so we escape only then. */
function messageOf(text: string): Sarif.Message {
  const unlinked = text.includes("](") ? text.replace(/[\\[\]]/g, "\\$&") : text;
  return { text: /\{\d+\}|\{\{|\}\}/.test(text) ? unlinked.replace(/[{}]/g, "$&$&") : unlinked };
}
