import { groupBy } from "../../base/collections.ts";
import { UsageError } from "../../base/errors.ts";
import type { FileReader } from "../../base/file-reader.ts";
import { isNewer } from "../../base/release.ts";
import { countOf, listOf } from "../../base/words.ts";
import { compare, openReleases, type Releases, type Upgrade, withoutPins } from "../../features/upgrade/compare.ts";
import { CHANGED_MEANING } from "../../features/upgrade/meaning.ts";
import { type Migration, migrate, migrateAndCompare } from "../../features/upgrade/migrate.ts";
import type { Finding } from "../../lint/finding.ts";
import { openWorkspace } from "../../lint/lint.ts";
import { checkAhead } from "../../node/check-ahead.ts";
import { disk, hereWith } from "../../node/disk.ts";
import { lintReport, reportedFindings } from "../../node/public-report.ts";
import { changeFiles } from "../../node/write-changes.ts";
import { narrowsSuite } from "../../project/flags.ts";
import { frameworkAt } from "../../project/shared-layers.ts";
import type { Workspace } from "../../project/workspace.ts";
import { note, noteOutcome } from "../fix-report.ts";
import { addFixOptions, type FixOptions, showDiff, wantsFixes } from "../fix-step.ts";
import { oneLiner } from "../formats/concise.ts";
import { blockOf, factsOf } from "../formats/facts.ts";
import { describePin } from "../formats/summary.ts";
import { Exit, type ExitCode, exitCodeOf, flagsOf, formatOption, type Session, withSharedOptions } from "../session.ts";
import { colors, cwd, inert, print, printError, printJson } from "../terminal.ts";

const MAX_NAMED = 5;

export function addUpgradeCommand(session: Session): void {
  const command = withSharedOptions(session.program.command("upgrade"))
    .description("show what breaks, changes meaning or gets fixed between the pinned release and another")
    .argument("<version>", "the release of coder-eval to move to")
    .argument("[paths...]", "files and folders to check (default: the working folder)")
    .addOption(formatOption("pretty", "concise", "json"))
    .action(async (version: string, paths: string[], options: FixOptions) => {
      session.exitCode = await runUpgrade(version, paths, options);
    });
  addFixOptions(command);
}

async function runUpgrade(version: string, given: readonly string[], options: FixOptions): Promise<ExitCode> {
  // What a baseline holds back today may still change.
  const flags = { ...flagsOf(options), baseline: false } as const;
  const paths = withoutPins(openWorkspace(disk, hereWith({ ...flags, release: undefined })), given);
  const open = async (files: FileReader): Promise<Releases> => {
    const releases = openReleases(files, hereWith(flags), version);
    await checkAhead(paths, [releases.pinned, releases.target], { upgrade: releases.target.options });
    return releases;
  };
  if (!wantsFixes(options)) {
    const releases = await open(disk);
    return report(compare(releases, paths), releases.target, options);
  }
  if (narrowsSuite(flags))
    throw new UsageError("A pin moves for all of its tasks and runs, so a migration takes no --run or tags.");
  const unsafe = options.unsafeFixes;
  if (options.diff) {
    const migration = migrate(await open(disk), paths, { unsafe });
    noteMigration(migration, version, options);
    return failIfUnfinished(migration, showDiff(migration, options));
  }
  const migration = await changeFiles(async (files, whyLocked) =>
    migrateAndCompare(await open(files), paths, { unsafe, whyLocked }),
  );
  noteMigration(migration, version, options);
  const rewritten = migration.pins.find(({ reason }) => !reason);
  if (rewritten && !migration.isHeld && migration.upgrade.findings.length > 0)
    note(
      `To see what is left again, run task-lint upgrade ${version} --coder-eval ${isNewer(rewritten.pin) ? rewritten.pin.version : rewritten.pin.release}.`,
    );
  return failIfUnfinished(migration, report(migration.upgrade, migration.workspace, options));
}

/** A migration that waits is not done, and neither is one whose tasks need a pin that the user has yet to move. */
function failIfUnfinished({ isHeld, pins, applied }: Migration, exitCode: ExitCode): ExitCode {
  const isUnfinished = isHeld || (applied.length > 0 && pins.some(({ reason }) => reason));
  return isUnfinished && exitCode === Exit.clean ? Exit.errors : exitCode;
}

function noteMigration(migration: Migration, version: string, options: FixOptions): void {
  noteOutcome(migration, migration.left, options);
  const { pins, losing, isHeld } = migration;
  if (isHeld) {
    note(
      `The pin stays at ${pins[0]?.pin.version}, and so no file can be migrated yet: ${whyHeld(migration, version)}.`,
    );
    return;
  }
  for (const { pin, reason } of pins) {
    note(
      reason
        ? `${pin.file} still pins ${pin.version}: ${reason}.`
        : `${pin.file} ${options.diff ? "would pin" : "now pins"} ${version}.`,
    );
  }
  if (losing.length > 0)
    note(`Mend by hand before you merge: under ${version} a path or an import is lost in ${someOf(losing)}.`);
}

function whyHeld({ stranded, losing, workspace }: Migration, version: string): string {
  if (stranded.length === 0) return `under ${version} a path or an import would be lost in ${someOf(losing)}`;
  const { release, hasUnknownFields } = frameworkAt(workspace, cwd);
  return hasUnknownFields
    ? `${release} would refuse ${someOf(stranded)}, and ${version} may too. Upgrade to ${release} first, or install ${version} and run task-lint learn`
    : `${version} would refuse ${someOf(stranded)}`;
}

function someOf(files: readonly string[]): string {
  return listOf([
    ...files.slice(0, MAX_NAMED),
    ...(files.length > MAX_NAMED ? [`${files.length - MAX_NAMED} more`] : []),
  ]);
}

function report(upgrade: Upgrade, workspace: Workspace, { format }: FixOptions): ExitCode {
  const { gone, from, failures } = upgrade;
  if (format === "json")
    printJson({
      ...lintReport(upgrade, workspace),
      from: from[0]?.release,
      caveat: upgrade.caveat,
      gone: reportedFindings(
        gone.map((finding) => ({ ...finding, fixes: [] })),
        workspace,
      ),
    });
  else print(forPeople(upgrade, workspace, format === "concise"));
  for (const failure of failures) printError(failure);
  return exitCodeOf(upgrade, {});
}

function forPeople(
  { findings, gone, from, pins, files, isBreak, caveat }: Upgrade,
  workspace: Workspace,
  isConcise: boolean,
): string {
  const breaks = findings.filter(isBreak);
  const shifts = findings.filter(({ rule }) => rule === CHANGED_MEANING);
  const others = findings.filter((finding) => !isBreak(finding) && finding.rule !== CHANGED_MEANING);
  const lines = (some: readonly Finding[]): string[] => (some.length > 0 ? [some.map(oneLiner).join("\n")] : []);
  const facts = factsOf(findings, isBreak);
  const blocks = (some: readonly Finding[]): string[] => {
    if (isConcise) return lines(some);
    const own = new Set(some);
    return facts.filter(({ alike }) => own.has(alike[0])).map((fact) => blockOf(fact, workspace));
  };
  const section = (title: string, parts: readonly string[]): string[] =>
    parts.length > 0 ? [colors.bold(title), ...parts] : [];
  const counts = `${countOf(breaks.length, "break")}, ${countOf(shifts.length, "change")} of meaning, ${others.length} other new or different, ${gone.length} gone`;
  const route = `coder-eval ${listOf(from.map(describePin))} to ${pins[0]?.version}, ${countOf(files.length, "file")}`;
  const parts = [
    ...section("What breaks", blocks(breaks)),
    ...section("What changes meaning", blocks(shifts)),
    ...section("What else is new or different", blocks(others)),
    ...section("What gets fixed", isConcise ? lines(gone) : tally(gone)),
    `${colors.bold(counts)}.\n${inert(route)}.`,
    ...(caveat ? [inert(caveat)] : []),
  ];
  return `${parts.join("\n\n")}\n`;
}

function tally(findings: readonly Finding[]): string[] {
  const rows = [...groupBy(findings, ({ rule }) => rule)].map(
    ([rule, alike]) =>
      `  ${inert(rule)}: ${countOf(alike.length, "finding")} in ${countOf(new Set(alike.map(({ file }) => file)).size, "file")}`,
  );
  return rows.length > 0 ? [rows.join("\n")] : [];
}
