// A report of changes in words, for a terminal and for Markdown alike. All of it is plain text.

import { groupBy, unique } from "../../base/collections.ts";
import { countOf, listOf } from "../../base/words.ts";
import { isObject } from "../../syntax/jmespath/values.ts";
import { shortValue } from "../short-value.ts";
import { type ChangesReport, type SettingGroup, under } from "./report.ts";

export interface Section {
  readonly title: string;
  readonly lines: readonly string[];
}

/** For each key, and for each section. The JSON has them all. */
const MOST_VALUES = 3;
const MOST_LINES = 25;
const VALUE_WIDTH = 48;

export function sectionsOf(report: ChangesReport, cwd: string): Section[] {
  const { added, removed, moved, newlyRun, noLongerRun, comparability, rows } = report;
  const lost = groupBy(comparability.lost, ({ reasons }) =>
    reasons.map(({ setting, why }) => `${setting}: ${why}`).join("; "),
  );
  const about = (files: readonly string[], text: string): string[] =>
    files.length > 0 ? [`${text}: ${named(files)}`] : [];
  const sections: Record<string, string[]> = {
    Settings: [
      ...report.releases.map(({ from, to, tasks }) => `coder-eval ${from} to ${to} for ${countOf(tasks, "task")}`),
      ...[...groupBy(report.settings, ({ key }) => key).values()].flatMap((groups) => settingLines(groups, cwd)),
    ],
    "Files that tasks depend on": [...groupBy(report.dependencies, ({ why, files }) => `${why} ${files}`).values()].map(
      (alike) =>
        `${named(
          alike.map(({ file }) => file),
          "file",
          1,
        )} (${alike[0].why}) in ${tasksOf(alike[0].files)}`,
    ),
    Tasks: [
      ...about(added, "Added"),
      ...about(removed, "Removed"),
      ...about(
        moved.map(({ to }) => to),
        "Moved to",
      ),
      ...newlyRun.flatMap(({ runs, files }) => about(files, `Now run${under(runs)}`)),
      ...noLongerRun.flatMap(({ runs, why, files }) =>
        about(files, `No longer run${under(runs)}${why && ` (${why})`}`),
      ),
    ],
    "Comparability across harnesses": [
      ...about(comparability.gained, "Now comparable"),
      ...[...lost].flatMap(([reasons, alike]) =>
        about(
          alike.map(({ file }) => file),
          `No longer comparable (${reasons})`,
        ),
      ),
    ],
    Rows: rows.runs.map(
      ({ run, change }) => `${Math.abs(change)} ${change > 0 ? "more" : "fewer"}${under(run ? [run] : [])}`,
    ),
    "Other changes to a plugin, which may bear on any task that loads it": report.plugins.map(
      ({ plugin, changed, tasks }) =>
        `${plugin === "." ? "This folder" : plugin}, loaded by ${countOf(tasks, "task")}: ${named(changed, "file")}`,
    ),
  };
  return Object.entries(sections).flatMap(([title, lines]) => {
    const rest = lines.length > MOST_LINES ? [`And ${lines.length - MOST_LINES} more; --format json lists them.`] : [];
    return lines.length > 0 ? { title, lines: [...lines.slice(0, MOST_LINES), ...rest] } : [];
  });
}

export function tasksToRun({ tasks, removed }: ChangesReport): string[] {
  const gone = new Set(removed);
  return tasks.map(({ file }) => file).filter((file) => !gone.has(file));
}

/** The changes of one key. Those that read alike share a line, as when many lists gain the same item. */
function settingLines(groups: readonly [SettingGroup, ...SettingGroup[]], cwd: string): string[] {
  const line = (text: string, alike: readonly SettingGroup[]): string => {
    const runs = unique(alike.flatMap((group) => group.runs));
    const isEverywhere = runs.length > 1 && !alike.some(({ isPartial }) => isPartial);
    const files = unique(alike.flatMap((group) => group.files));
    return `${groups[0].key} ${text} in ${tasksOf(files)}${isEverywhere ? "" : under(runs)}`;
  };
  const byText = [...groupBy(groups, (group) => describe(group, cwd))];
  const shown = byText.length > MOST_VALUES + 1 ? MOST_VALUES : byText.length;
  const rest = byText.slice(shown).flatMap(([, alike]) => alike);
  return [
    ...byText.slice(0, shown).map(([text, alike]) => line(text, alike)),
    ...(rest.length > 0 ? [line("changes otherwise", rest)] : []),
  ];
}

function describe({ key, from, to }: SettingGroup, cwd: string): string {
  const brief = (value: unknown): string => {
    if (value === null) return "unset";
    const text = isObject(value) ? (value.description ?? value.command ?? value.path ?? value) : value;
    if (typeof text !== "string") return shortValue(text, VALUE_WIDTH);
    const short = shortValue(text.replace(`${cwd}/`, ""), VALUE_WIDTH);
    // Without quotes, a phrase would run into the sentence around it.
    return short.includes(" ") ? `"${short}"` : short;
  };
  if (key.endsWith("[]") && (from === null || to === null))
    return from === null ? `gains ${brief(to)}` : `loses ${brief(from)}`;
  if (Array.isArray(from) && Array.isArray(to)) {
    const [gains, loses] = [to.filter((item) => !from.includes(item)), from.filter((item) => !to.includes(item))];
    const parts = [gains.length > 0 && `gains ${brief(gains)}`, loses.length > 0 && `loses ${brief(loses)}`];
    return gains.some(isObject) ? "is edited" : parts.filter(Boolean).join(" and ") || "is reordered";
  }
  // Of two long texts, the starts say little.
  const isLong = (value: unknown): boolean => typeof value === "string" && /\.\.\."?$/.test(brief(value));
  return (isLong(from) && isLong(to)) || brief(from) === brief(to) ? "is edited" : `${brief(from)} to ${brief(to)}`;
}

function tasksOf(files: readonly string[]): string {
  return files.length === 1 ? String(files[0]) : countOf(files.length, "task");
}

function named(paths: readonly string[], noun = "task", most = 3): string {
  const rest = paths.length - most;
  return listOf(rest > 1 ? [...paths.slice(0, most), countOf(rest, `more ${noun}`)] : paths);
}
