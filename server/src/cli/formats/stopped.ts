// A workflow reads our output even when the lint stops early, so the cause goes there too.

import type { UsageError } from "../../base/errors.ts";
import type { Finding } from "../../lint/finding.ts";
import { ConfigError } from "../../project/config.ts";
import { isRealFile } from "../../project/location.ts";

export const INVALID_CONFIG = {
  id: "invalid-config",
  summary: "task-lint.yaml cannot be used, so nothing was checked.",
};

/** A fault of the config as a finding. Any other cause has no place. */
export function findingsOfError(error: UsageError): Finding[] {
  if (!(error instanceof ConfigError) || !isRealFile(error.location.file)) return [];
  const { location, message } = error;
  const nothingElse = { harnesses: [], tasks: [], related: [], fixes: [] };
  return [{ rule: INVALID_CONFIG.id, severity: "error", message, ...location, ...nothingElse }];
}
