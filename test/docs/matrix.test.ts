import { expect, test } from "vitest";
import { groupBy } from "../../server/src/base/collections.ts";
import { formatKeyPath } from "../../server/src/base/key-path.ts";
import { formatRange, NEWEST_RELEASE, OLDEST_RELEASE, RELEASES } from "../../server/src/base/release.ts";
import { prose } from "../../server/src/features/editor/markdown.ts";
import { matrixLines } from "../../server/src/features/parity/release-matrix.ts";
import { describeEvidence } from "../../server/src/framework/matrix/cells.ts";
import { FEATURES, pathOfFeature, TRAITS } from "../../server/src/framework/matrix/features.ts";
import { Matrix } from "../../server/src/framework/matrix/matrix.ts";
import { toolRows } from "../../server/src/framework/matrix/tool-rows.ts";

const newest = new Matrix(NEWEST_RELEASE);
const releasesOf = (harness) => RELEASES.filter((release) => newest.at(release).agents.includes(harness));

const STATES = {
  honored: "It does what it says",
  partial: "It does part of that; the note says what is lost",
  silent: "It is ignored. For a tool name: criteria never see a call under it",
  warned: "It is ignored, with a line in the run's log",
  rejected: "The task is skipped, or the run aborts",
  unknown: "The answer lies outside coder-eval, and task-lint assumes nothing",
};

const GRADES = {
  "real program":
    "Seen by running coder-eval with that version of the harness's own program, on the last release of the range",
  fake: "Seen by running coder-eval with a fake of the program, so it shows what the adapter sends, counts and records",
  read: "Read in coder-eval's source, and proved by no test. A finding that rests on it is at most a warning",
};

/** Padded as Biome formats Markdown, so that formatting leaves the page current. */
function table(heading, body) {
  const rows = [heading, ...body].map((cells) => cells.map((cell) => cell.replaceAll("|", "\\|")));
  const widths = heading.map((_, column) => Math.max(...rows.map((cells) => cells[column].length)));
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  const rule = widths.map((width) => "-".repeat(width));
  return rows.toSpliced(1, 0, rule).map(line).join("\n");
}

const INTRODUCTION = `# The parity matrix

<!-- Generated from server/src/framework/matrix/ by \`npm run docs\`. -->

What each harness does with each setting, from coder-eval ${OLDEST_RELEASE} to ${NEWEST_RELEASE}. \`task-lint parity\` prints the matrix of your
pinned release, and [Comparing harnesses](comparing-harnesses.md) says what to do about each difference.

${table(["State", "Meaning"], Object.entries(STATES))}

A range of releases counts from the harness's first one.
Evidence gives a grade, and a place in coder-eval's source; a bare name is in the harness's own module. [Probes](probes.md) has the method.

${table(["Grade", "Meaning"], Object.entries(GRADES))}`;

/** A harness's cells over its releases. A range is open at an end where it reaches the harness's first or last one. */
function erasOf(harness, cellOf) {
  const eras = [];
  for (const release of releasesOf(harness)) {
    const { state, note, evidence } = cellOf(newest.at(release), harness);
    const text = [state, prose(note), `${describeEvidence(evidence)}: \`${evidence.where}\``];
    const last = eras.at(-1);
    if (last?.text.join() === text.join()) last.until = release;
    else eras.push({ since: last && release, until: release, text });
  }
  return eras.map(({ since, until, text }) => [
    formatRange({ since, until: until === NEWEST_RELEASE ? undefined : until }),
    ...text,
  ]);
}

function section(title, cellOf) {
  const alike = groupBy(newest.agents, (harness) => JSON.stringify(erasOf(harness, cellOf)));
  const rows = [...alike].flatMap(([eras, harnesses]) => {
    const names = harnesses.length === newest.agents.length ? "all" : harnesses.join(", ");
    return JSON.parse(eras).map((era) => [names, ...era]);
  });
  return `### ${title}\n\n${table(["Harness", "Releases", "State", "Note", "Evidence"], rows)}`;
}

function page() {
  const anchorOf = (title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const overview = matrixLines(newest, newest.agents).map(({ setting, cells }) => [
    `[${setting}](#${anchorOf(setting)})`,
    ...cells.map(({ state }) => state),
  ]);
  const firstReleases = ["First release that we know", ...newest.agents.map((harness) => releasesOf(harness)[0])];
  return [
    INTRODUCTION,
    `## In ${NEWEST_RELEASE}`,
    table(["", ...newest.agents], [firstReleases, ...overview]),
    "## Settings",
    ...FEATURES.map((feature) =>
      section(formatKeyPath(pathOfFeature(feature)), (matrix, harness) => matrix.cell(feature, harness)),
    ),
    "## Traits",
    "How the harnesses differ in what no key sets.",
    ...TRAITS.map((name) => section(name, (matrix, harness) => matrix.trait(name, harness))),
    "## Tool names",
    "The names that a `command_executed` criterion can filter on.",
    ...Object.keys(toolRows).map((name) =>
      section(`tool_name: ${name}`, (matrix, harness) => matrix.tool(name, harness)),
    ),
  ].join("\n\n");
}

test("docs/matrix.md is current", async () => {
  await expect(`${page()}\n`).toMatchFileSnapshot("../../docs/matrix.md");
});
