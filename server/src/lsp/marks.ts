// A mark is what becomes one diagnostic: a finding, or a reason why something could not be checked.

import { FileError, messageOf, UsageError } from "../base/errors.ts";
import type { Finding } from "../lint/finding.ts";
import { ConfigError } from "../project/config.ts";

/** It belongs to no rule, so it can be neither ignored nor fixed. */
export type Failure = Pick<Finding, "file" | "start" | "end" | "severity" | "message" | "related">;

export type Mark = Finding | Failure;

export function isFinding(mark: Mark): mark is Finding {
  return "rule" in mark;
}

export function failureIn(file: string, message: string, line = 1): Failure {
  return { file, start: { line, column: 1 }, end: { line, column: 1 }, severity: "error", message, related: [] };
}

/** The fault in a config, pin or baseline that an error stands for, if it stands for one. */
export function causeOf(error: unknown): Failure | undefined {
  if (error instanceof ConfigError)
    return { ...error.location, severity: "error", message: error.message, related: [] };
  return error instanceof FileError ? failureIn(error.file, error.message, error.line) : undefined;
}

export function explainError(error: unknown): string {
  return `${error instanceof UsageError ? "" : "This is a bug in task-lint: "}${messageOf(error)}`;
}
