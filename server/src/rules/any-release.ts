import { ruleById } from "./registry.ts";

/**
 * The rules whose messages stay true whatever a release of coder-eval changes, such as those on YAML, Python's regexes,
 * JMESPath, the shell or the project's own files. Any other may rest on its fields, validators, grading, harnesses or containers.
 */
// biome-ignore format: a table
export const HOLD_IN_ANY_RELEASE = [
  "yaml-syntax", "duplicate-key", "missing-path", "duplicate-task-id", "stale-release-file", "invalid-ignore",
  "unused-ignore", "glob-matches-nothing", "task-in-no-run", "duplicate-criterion", "regex-invalid",
  "regex-yaml-damage", "regex-double-escape", "regex-posix-class", "regex-always-matches", "regex-exponential",
  "jmespath-invalid", "jmespath-field-as-literal", "shell-syntax", "script-missing", "import-missing", "grep-dollar",
  "python-syntax",
];

/** False for a team's policy too. */
export function restsOnRelease(id: string): boolean {
  return ruleById(id) !== undefined && !HOLD_IN_ANY_RELEASE.includes(id);
}
