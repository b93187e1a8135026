import { absolutePath, dirname, isWithin } from "../base/absolute-path.ts";
import type { CustomHarness } from "../framework/matrix/matrix.ts";
import type { Setting } from "../framework/setting.ts";
import type { Config, Policy } from "./config-fields.ts";
import { REASONS, type Reason } from "./files/reasons.ts";
import { Globs } from "./globs.ts";
import { type Pin, pinFromFile } from "./pin.ts";

export type Severity = "error" | "warning" | "info";
export type Level = Severity | "off";

/** The files that one task-lint.yaml governs, or those that none does. */
export class Project {
  /** The folder of the config. */
  readonly root: string | undefined;
  readonly include: Globs | undefined;
  /** The files that its runs name. */
  readonly experiments: readonly string[];
  /** The paths that `include` and the runs spell out, up to the first wildcard. */
  readonly namedPaths: readonly string[];
  private readonly claimed: Globs | undefined;
  private readonly exclude: Globs | undefined;
  private readonly excludedFolders: Globs | undefined;
  private readonly overrides: { files: Globs | undefined; levels: Readonly<Record<string, Level>> }[];

  constructor(
    readonly configFile: string | undefined,
    readonly config: Setting<Config>,
  ) {
    this.root = configFile && dirname(configFile);
    const [include, exclude] = [config.get("include").value, config.get("exclude").value];
    const [runs, overrides] = [config.get("runs").value ?? [], config.get("overrides").value ?? []];
    this.include = this.globs(include);
    this.experiments = runs.flatMap(({ experiment }) => (experiment ? this.path(experiment) : []));
    this.claimed = this.globs([...(include ?? []), ...runs.flatMap(({ tasks }) => tasks ?? [])]);
    this.namedPaths = [...(this.claimed?.bases ?? []), ...this.experiments];
    this.exclude = this.globs(exclude);
    this.excludedFolders = this.globs(exclude?.filter((glob) => !/\.ya?ml$/.test(glob)));
    this.overrides = overrides.map(({ files, rules }) => ({ files: this.globs(files), levels: rules }));
  }

  get id(): string {
    return this.configFile ?? "";
  }

  get pin(): Pin | undefined {
    const { value, origin } = this.config.get("coder-eval");
    if (!value || !this.configFile) return undefined;
    const start = origin.source.text.indexOf(value, origin.node?.start);
    return pinFromFile(value, this.configFile, [{ start, end: start + value.length }]);
  }

  get policies(): readonly Policy[] {
    return this.config.get("policies").value ?? [];
  }

  get variables(): Map<string, string> {
    return new Map(
      Object.entries(this.config.get("variables").value ?? {}).map(([name, folder]) => [name, this.path(folder)]),
    );
  }

  get customHarnesses(): Map<string, CustomHarness> {
    const declared = Object.entries(this.config.get("custom-harnesses").value ?? {});
    return new Map(
      declared.map(([name, own]) => [name, { extends: own.extends ?? undefined, fields: own.fields ?? {} }]),
    );
  }

  path(written: string): string {
    return absolutePath(this.root ?? "/", written);
  }

  globs(patterns: readonly string[] | null | undefined): Globs | undefined {
    return patterns && this.root ? new Globs(this.root, patterns) : undefined;
  }

  /** Whether the config says that this file is one of ours: by `include`, or by naming it in a run. */
  claims(file: string): boolean {
    return this.claimed?.matches(file) === true || this.experiments.includes(file);
  }

  mayClaimFilesIn(folder: string): boolean {
    return this.claimed?.mayMatchIn(folder) === true || this.asksFor(folder);
  }

  /** Whether the config names this very folder, or a path in it. */
  asksFor(folder: string): boolean {
    return this.namedPaths.some((path) => isWithin(folder, path));
  }

  whyLeavesOut(file: string): Reason | undefined {
    if (this.include && !this.claims(file)) return REASONS.notIncluded;
    return this.exclude?.matches(file) ? REASONS.excluded : undefined;
  }

  excludesFolder(folder: string): boolean {
    return this.excludedFolders?.matches(folder) === true;
  }

  /** The rules that need not run on a file. One that is off for all files may be on in the experiment that it inherits from. */
  rulesOffIn(file: string): string[] {
    const applying = this.overrides.filter(({ files }) => files?.matches(file)).map(({ levels }) => levels);
    const overridden: Record<string, Level> = Object.assign({}, ...applying);
    const levels = { ...this.config.get("rules").value, ...overridden };
    const isOnSomewhere = (rule: string): boolean =>
      this.overrides.some((each) => (each.levels[rule] ?? "off") !== "off");
    return Object.keys(levels).filter((rule) => levels[rule] === "off" && (rule in overridden || !isOnSomewhere(rule)));
  }

  /** The level that the config gives a rule in a file, if it gives one. */
  levelOf(rule: string, file: string): Level | undefined {
    const override = this.overrides.findLast(
      ({ files, levels }) => Object.hasOwn(levels, rule) && files?.matches(file),
    );
    return override?.levels[rule] ?? (this.config.get("rules").children?.get(rule)?.value as Level | undefined);
  }
}
