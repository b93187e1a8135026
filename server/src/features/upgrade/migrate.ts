import { dirname } from "../../base/absolute-path.ts";
import { uniqueBy } from "../../base/collections.ts";
import { parseKeyPath } from "../../base/key-path.ts";
import { LIMITS } from "../../base/limits.ts";
import { LineIndex } from "../../base/text.ts";
import { countOf } from "../../base/words.ts";
import { type Origin, Source } from "../../framework/origin.ts";
import { checkFile } from "../../lint/check-file.ts";
import type { Finding } from "../../lint/finding.ts";
import { Draft } from "../../lint/fix/draft.ts";
import { type FixAllOptions, type FixAllResult, settle } from "../../lint/fix/fix-all.ts";
import { byPlace } from "../../lint/group.ts";
import { select } from "../../lint/select.ts";
import { locate } from "../../project/location.ts";
import type { Pin } from "../../project/pin.ts";
import { Workspace } from "../../project/workspace.ts";
import { safe } from "../../rules/fix.ts";
import { breaksSince, identity, lintAtPin, type Releases, type Upgrade } from "./compare.ts";
import { CHANGED_MEANING } from "./meaning.ts";

export interface Migration extends FixAllResult {
  /** For each pin that names another release: with a `reason` if it still does. */
  readonly pins: readonly { readonly pin: Pin; readonly reason?: string }[];
  /** The errors that the target adds and that are still there. */
  readonly left: readonly Finding[];
}

/** Fixes the errors that the target adds, and rewrites the pin. Nothing is written. */
export function migrate(releases: Releases, paths: readonly string[], options: FixAllOptions): Migration {
  const { pinned, target } = releases;
  const before = lintAtPin(releases, paths);
  const isBreak = breaksSince(before);
  const { version } = target.pinAt(target.options.cwd);
  const project = new Workspace(pinned.reader, { ...pinned.options, release: undefined });
  const draft = new Draft(target, options.whyLocked);
  const pins = uniqueBy(
    before.files.map((file) => project.pinAt(dirname(file))),
    ({ file }) => file,
  )
    .filter((pin) => pin.file && pin.version !== version)
    .map((pin) => ({ pin, reason: rewritePin(pin, version, draft, project, new Set(before.files)) }));
  const result = settle(draft, paths, { ...options, takes: (_, finding) => isBreak(finding) });
  return { ...result, pins, left: result.remaining.findings.filter(isBreak) };
}

/** A comparison from before a migration, brought up to date with it. */
export function whatIsLeft(upgrade: Upgrade, { files, left, remaining }: Migration): Upgrade {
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
  const { file, span } = pin;
  if (!file || !span) return "it is generated. Update it with the tool that made it";
  const unchecked = select(project, [file]).files.filter(
    (other) =>
      !checked.has(other) && project.pinAt(dirname(other)).file === file && checkFile(project, other)?.role === "task",
  );
  if (unchecked.length > 0) return `it also governs ${countOf(unchecked.length, "task")} outside these paths`;
  const lines = new LineIndex(project.reader.read(file, LIMITS.yamlBytes).text ?? "");
  const [start, end] = [lines.position(span.start), lines.position(span.end)];
  return draft.apply(safe("Rewrite the pin", { op: "replace-text", file, start, end, text: version }), [...checked]);
}
