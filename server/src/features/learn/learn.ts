import { UsageError } from "../../base/errors.ts";
import { matchRelease, OLDEST_RELEASE } from "../../base/release.ts";
import { areEqual, differencesBetween, type Facts, factsAt } from "../../framework/learned/facts.ts";
import type { Learned } from "../../framework/learned/learned.ts";
import { packagedValues } from "../../framework/packaged-default.ts";

/** What describe.py prints. */
export interface Description {
  readonly version: string;
  readonly plugins: readonly string[];
  readonly packagedDefault: Readonly<Record<string, unknown>>;
  /** `converters` names the validators that see a value before its type is checked. */
  readonly fields: Readonly<Record<string, Facts & { readonly converters?: readonly string[] }>>;
  /** Why plugins did not load. */
  readonly complaints: readonly string[];
}

/** These only refuse or warn, or do what `describe.py` lists by other means. Any other may let in more than the types say. */
const HARMLESS_CONVERTERS = [
  "_coerce_agent_config",
  "_reject_removed_string_forms",
  "_reject_scalar_shorthand",
  "_reject_verdict_channel",
  "_warn_on_unknown_fields",
  "check_removed_criteria_types",
];

/** These make the short forms that our own descriptions have. At a new path we do not know the form. */
const SHORT_FORM_CONVERTERS = ["_coerce_scalar_shorthand", "_widen_bare_option_list"];

/** How an installed coder-eval differs from the nearest release that we know. */
export function learnFrom({ version, plugins, packagedDefault, fields }: Description): Learned {
  const match = matchRelease(version);
  if (!match || match.fit === "older")
    throw new UsageError(`The installed coder-eval is ${version}, and task-lint needs ${OLDEST_RELEASE} or later.`);
  const ours = factsAt(match.release);
  const theirs = Object.entries(fields).map(([path, { converters = [], ...facts }]): [string, Facts] => {
    const known = [...HARMLESS_CONVERTERS, ...(ours.has(path) ? SHORT_FORM_CONVERTERS : [])];
    return [path, converters.every((name) => known.includes(name)) ? facts : { ...facts, converted: true }];
  });
  return {
    version,
    base: match.release,
    plugins,
    packagedDefault: areEqual(packagedDefault, packagedValues(match.release)) ? undefined : packagedDefault,
    fields: differencesBetween(ours, new Map(theirs)),
  };
}
