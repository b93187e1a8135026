import type { Framework } from "../framework/framework.ts";

/** What a command says once of an answer about a release that we do not know. */
export function releaseCaveat({ release, newerVersion, learned }: Framework): string | undefined {
  if (newerVersion === undefined) return undefined;
  return learned
    ? `The fields of coder-eval ${newerVersion} are learned. In all else it is taken to behave as ${release} does.`
    : `coder-eval ${newerVersion} is taken to behave as ${release} does, and may differ. task-lint learn reads its fields.`;
}
