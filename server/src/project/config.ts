import { absolutePath } from "../base/absolute-path.ts";
import { FileError, UsageError } from "../base/errors.ts";
import type { FileReader } from "../base/file-reader.ts";
import { NEWEST_RELEASE } from "../base/release.ts";
import type { Span } from "../base/text.ts";
import { didYouMean, quoted } from "../base/words.ts";
import { diagnose } from "../framework/diagnose.ts";
import { readView, repeatedKeys } from "../framework/load.ts";
import { NEWEST_VOCABULARY } from "../framework/models.ts";
import { cannotRead, type Origin, readSource, Source } from "../framework/origin.ts";
import { fieldsAt } from "../framework/schema/shapes.ts";
import { validate } from "../framework/schema/validate.ts";
import type { Setting } from "../framework/setting.ts";
import { childKeys } from "../yaml/nodes.ts";
import { type Config, configShape } from "./config-fields.ts";
import { faultOf } from "./config-policies.ts";
import { type Location, locate } from "./location.ts";

export const CONFIG_NAME = "task-lint.yaml";
const NEARLY_CONFIG_NAME = /^\.?task[-_]?lint\.ya?ml$/i;

/** A fault at a place in the config, or in a flag. */
export class ConfigError extends UsageError {
  readonly location: Location;

  constructor(at: Origin, message: string, span?: Span) {
    super(message);
    this.location = locate(at, span);
  }
}

export function readConfig(reader: FileReader, path: string, ruleIds: readonly string[]): Setting<Config> {
  const source = readSource(reader, path, "config");
  if (!(source instanceof Source)) throw new FileError(path, cannotRead(path, source));
  return parseConfig(source, ruleIds);
}

/** A config under a name that is not read would be ignored in silence. A workflow of that name is left alone. */
export function refuseMisnamedConfig(reader: FileReader, folder: string): void {
  for (const { name } of reader.list(folder)) {
    const source = NEARLY_CONFIG_NAME.test(name) && readSource(reader, absolutePath(folder, name), "config");
    if (!(source instanceof Source)) continue;
    const keys = childKeys(source.root.node);
    if (keys.length > 0 && keys.every((key) => fieldsAt(configShape, NEWEST_RELEASE).has(String(key))))
      throw new ConfigError(source.root, `A config named ${name} is not read. Rename it to ${CONFIG_NAME}.`);
  }
}

export function emptyConfig(): Setting<Config> {
  return parseConfig(new Source("<no config>", "config", ""), []);
}

function parseConfig(source: Source, ruleIds: readonly string[]): Setting<Config> {
  const { written, problems } = readView(source, configShape, (raw, shape) =>
    validate(raw, shape, { release: NEWEST_RELEASE }),
  );
  const [first] = diagnose([...problems, ...repeatedKeys(source)], NEWEST_VOCABULARY, "aborts");
  if (first) throw new ConfigError(first.at, first.message, first.span);
  checkRuleIds(written, ruleIds);
  const fault = written.get("policies").items().map(faultOf).find(Boolean);
  if (fault) throw new ConfigError(fault.at.origin, fault.message, fault.span);
  return written;
}

function checkRuleIds(config: Setting<Config>, ruleIds: readonly string[]): void {
  const [policies, overrides] = [config.get("policies").items(), config.get("overrides").items()];
  const known = new Set(ruleIds);
  for (const id of policies.map((policy) => policy.get("id"))) {
    const name = id.value ?? "";
    if (!/^[\w-]+$/.test(name)) throw new ConfigError(id.origin, "A policy's id takes letters, digits, - and _.");
    if (known.has(name)) throw new ConfigError(id.origin, `${name} is the id of a rule or of another policy.`);
    known.add(name);
  }
  const tables = [config.get("rules"), ...overrides.map((override) => override.get("rules"))];
  for (const [id, { origin }] of tables.flatMap((table) => table.entries())) {
    if (!known.has(id))
      throw new ConfigError(origin, `There is no rule ${quoted(id)}.${didYouMean(id, known)}`, origin.keySpan);
  }
}
