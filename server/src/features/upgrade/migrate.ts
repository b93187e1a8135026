import { dirname } from "../../base/absolute-path.ts";
import { unique, uniqueBy } from "../../base/collections.ts";
import { UsageError } from "../../base/errors.ts";
import { parseKeyPath } from "../../base/key-path.ts";
import { LIMITS } from "../../base/limits.ts";
import { LineIndex } from "../../base/text.ts";
import { countOf } from "../../base/words.ts";
import { type Origin, Source } from "../../framework/origin.ts";
import { checkFile } from "../../lint/check-file.ts";
import type { Finding } from "../../lint/finding.ts";
import { confinedTo } from "../../lint/fix/confine.ts";
import { Draft } from "../../lint/fix/draft.ts";
import { type FixAllOptions, type FixAllResult, settle } from "../../lint/fix/fix-all.ts";
import { byPlace } from "../../lint/group.ts";
import { type LintResult, openWorkspace } from "../../lint/lint.ts";
import { select } from "../../lint/select.ts";
import { pinAt } from "../../project/governing.ts";
import { locate } from "../../project/location.ts";
import { folderPinnedBy, type Pin, pinsIn } from "../../project/pin.ts";
import { allows } from "../../project/version-range.ts";
import type { Workspace } from "../../project/workspace.ts";
import { importNotInContainer } from "../../rules/files/import-not-in-container.ts";
import { pathNotInContainer } from "../../rules/files/path-not-in-container.ts";
import { type Operation, safe } from "../../rules/fix.ts";
import { breaksSince, compare, identity, lintAtPin, type Releases, type Upgrade } from "./compare.ts";
import { CHANGED_MEANING } from "./meaning.ts";
import { strandedFiles } from "./stranded.ts";

export interface Migration extends FixAllResult {
  /** For each pin that names another release: with a `reason` if it still does. */
  readonly pins: readonly { readonly pin: Pin; readonly reason?: string }[];
  /** The errors that the target adds and that are still there. */
  readonly left: readonly Finding[];
  /**
   * The files that load under a pin and would not load after the migration. They hold the pin, and with it every change:
   * a migrated task would not load under the old pin, or would mean something else.
   */
  readonly stranded: readonly string[];
  /** The files that would newly lose a path or an import in their container. */
  readonly losing: readonly string[];
  /** The pin has to stay, and `files` is empty. A loss holds it only while `--unsafe-fixes` would mend that. */
  readonly isHeld: boolean;
}

const LOSS_RULES = [pathNotInContainer.id, importNotInContainer.id];

/** A draft in which the pin is rewritten, and nothing else yet. */
interface Start {
  readonly pinned: Workspace;
  readonly before: LintResult;
  readonly draft: Draft;
  readonly pins: Migration["pins"];
  /** Whether a pin that tasks run under names another release than the target. */
  readonly hasPinToMove: boolean;
}

/** Fixes the errors that the target adds, and rewrites the pin. Nothing is written. */
export function migrate(releases: Releases, paths: readonly string[], options: FixAllOptions): Migration {
  return fixBreaks(start(releases, paths, options), paths, options);
}

/** The same, with what a comparison of the releases has to say afterwards. */
export function migrateAndCompare(
  releases: Releases,
  paths: readonly string[],
  options: FixAllOptions,
): Migration & { readonly upgrade: Upgrade } {
  const started = start(releases, paths, options);
  // In the draft's own workspace, so that the fixes reuse this lint and check again only the files that they change.
  const upgrade = compare({ ...releases, target: started.draft.workspace }, paths, started.before);
  const migration = fixBreaks(started, paths, options);
  return { ...migration, upgrade: migration.isHeld ? upgrade : whatIsLeft(upgrade, migration) };
}

function start(releases: Releases, paths: readonly string[], { whyLocked }: FixAllOptions): Start {
  const { pinned, target } = releases;
  const before = lintAtPin(releases, paths);
  const { version } = pinAt(target, target.options.cwd);
  const project = openWorkspace(pinned.reader, { ...pinned.options, release: undefined });
  const draft = new Draft(target, confinedTo(target, paths, whyLocked));
  const isBehind = (pin: Pin): boolean => (pin.isRange ? !allows(pin.version, version) : pin.version !== version);
  const counting = uniqueBy(
    before.files.map((file) => pinAt(project, dirname(file))),
    ({ file }) => file,
  ).filter(({ file }) => file);
  const beside = counting.flatMap(({ file = "" }) => [
    ...pinsIn(project.reader, folderPinnedBy(file) ?? dirname(file)),
  ]);
  const pins = uniqueBy([...counting, ...beside], ({ file }) => file)
    .filter(isBehind)
    .map((pin) => ({
      pin,
      reason: counting.includes(pin)
        ? rewritePin(pin, version, draft, project, new Set(before.files))
        : "only the pin that task-lint goes by is rewritten. Update this one too",
    }));
  return { pinned, before, draft, pins, hasPinToMove: counting.some(isBehind) };
}

function fixBreaks(
  { pinned, before, draft, pins, hasPinToMove }: Start,
  paths: readonly string[],
  options: FixAllOptions,
): Migration {
  const isBreak = breaksSince(before);
  const known = new Set(before.findings.map((finding) => `${identity(finding)} ${finding.severity}`));
  // A skipped task gets only info, and would fail on the day that it is turned on.
  const isNewLoss = (finding: Finding): boolean =>
    LOSS_RULES.includes(finding.rule) && !known.has(`${identity(finding)} ${finding.severity}`);
  const result = settle(draft, paths, { ...options, takes: (_, finding) => isBreak(finding) || isNewLoss(finding) });
  const left = result.remaining.findings.filter(isBreak);
  const stranded = hasPinToMove ? strandedFiles({ pinned, target: draft.workspace }, before, result.remaining) : [];
  const losses = left.filter(isNewLoss);
  const awaitsFlag = !options.unsafe && losses.some(({ fixes }) => fixes.some(({ needsChoice }) => !needsChoice));
  const isHeld = stranded.length > 0 || (hasPinToMove && awaitsFlag);
  const losing = unique(losses.map(({ file }) => file));
  return { ...result, pins, left, stranded, losing, isHeld, files: isHeld ? [] : result.files };
}

/** A comparison from before a migration, brought up to date with it. */
function whatIsLeft(upgrade: Upgrade, { files, left, remaining }: Migration): Upgrade {
  const wanted = new Set([...left, ...upgrade.findings].map(identity));
  const texts = new Map(files.map(({ file, after }) => [file, after]));
  const shifts = upgrade.findings
    .filter(({ rule }) => rule === CHANGED_MEANING)
    .map((finding) => {
      const text = texts.get(finding.file);
      if (text === undefined) return finding;
      const { root } = new Source(finding.file, "task", text);
      return {
        ...finding,
        ...locate(parseKeyPath(finding.key).reduce((origin: Origin, key) => origin.child(key), root)),
      };
    });
  const findings = remaining.findings.filter((finding) => wanted.has(identity(finding)));
  return { ...upgrade, findings: [...findings, ...shifts].sort(byPlace) };
}

function rewritePin(
  pin: Pin,
  version: string,
  draft: Draft,
  project: Workspace,
  checked: ReadonlySet<string>,
): string | undefined {
  const { file = "", spans } = pin;
  const unchecked = select(project, file).files.filter(
    (other) =>
      !checked.has(other) && pinAt(project, dirname(other)).file === file && checkFile(project, other)?.role === "task",
  );
  // A migrated task does not load under the old pin, and the others may not under the new one.
  if (unchecked.length > 0)
    throw new UsageError(
      `Nothing was changed: ${file} also pins ${countOf(unchecked.length, "task")} outside these paths. Migrate them together, by naming ${file} as the path.`,
    );
  if (pin.isRange) return "it is a range. Change it by hand";
  if (!spans) return pin.whyKept;
  const lines = new LineIndex(project.reader.read(file, LIMITS.yamlBytes).text ?? "");
  const operations = spans.map(
    ({ start, end }): Operation => ({
      op: "replace-text",
      file,
      start: lines.position(start),
      end: lines.position(end),
      text: version,
    }),
  );
  return draft.apply(safe("Rewrite the pin", ...operations), [...checked]);
}
