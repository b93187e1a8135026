import { countOf, listOf } from "../../base/words.ts";
import type { LintResult } from "../../lint/lint.ts";
import type { Pin } from "../../project/pin.ts";
import { colors, inert, relativePath } from "../terminal.ts";

export function summary({ findings, files, skipped, pins, harnesses }: LintResult): string {
  const count = (level: string): number => findings.filter(({ severity }) => severity === level).length;
  const counts = `${countOf(count("error"), "error")}, ${countOf(count("warning"), "warning")}, ${count("info")} info`;
  const leftOut =
    skipped.length > 0 ? ` Skipped ${countOf(skipped.length, "file")}: not a task or experiment, or excluded.` : "";
  const lines = [
    `${colors.bold(findings.length > 0 ? counts : "No findings")} in ${countOf(files.length, "file")}.${leftOut}`,
  ];
  if (files.length > 0)
    lines.push(
      inert(`coder-eval ${listOf(pins.map(describePin))}${harnesses.length > 0 ? `, on ${listOf(harnesses)}` : ""}.`),
    );
  return lines.join("\n");
}

export function describePin({ release, version, fit, source, file }: Pin): string {
  if (source === "assumed") return `${release} (no pin found: the newest known)`;
  const from = file ? relativePath(file) : "--coder-eval";
  if (fit === "exact") return `${release} (from ${from})`;
  return `${release} (${from} pins ${version}, which is ${fit === "between" ? "not one that" : `${fit} than any that`} task-lint knows)`;
}
