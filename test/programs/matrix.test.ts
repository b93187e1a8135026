import { execFileSync } from "node:child_process";
import { readlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { unique } from "../../server/src/base/collections.ts";
import { matchRelease, NEWEST_RELEASE, RELEASES } from "../../server/src/base/release.ts";
import { PROGRAMS, programOf } from "../../server/src/framework/matrix/programs.ts";
import { CLAUDE_CODE_TOOLS } from "../../server/src/framework/matrix/tool-rows.ts";
import { CHOSEN, cellsAt, differences } from "../probes/cells.ts";
import { finished } from "../probes/observe.ts";
import { REPOSITORY, temporaryFolder } from "../support/command.ts";
import { agentProbes } from "./agent-probes.ts";
import { runTask } from "./driver.ts";
import { limitProbes } from "./limit-probes.ts";
import { recordProbes } from "./record-probes.ts";
import { work } from "./scenarios.ts";

const PROBES = { ...limitProbes, ...agentProbes, ...recordProbes };
/** These take a program that misbehaves, a container, or a run for each of many names. The fakes show them. */
const SHOWN_BY_FAKES = ["leftToCli", "abandonsBackground", "lostUnderDocker", "understands", "staysOff"];
const ENDINGS = ["SUCCESS", "TOKEN_BUDGET_EXCEEDED", "COST_BUDGET_EXCEEDED"];

const isReal = (cell) => cell?.evidence.grade === "real program";
const realCellsAt = (release) => cellsAt(release).filter(({ cell }) => isReal(cell));

/** A cell is tried on its last release, and on its first too if that is the other side of a change that is tried. */
function cellsToTry(release) {
  const [before, after] = [-1, 1].map((step) => RELEASES[RELEASES.indexOf(release) + step]);
  const [earlier, later] = [before, after].map((each) => (each ? cellsAt(each) : []));
  return realCellsAt(release).filter(({ row, harness, cell }) => {
    const [last, next] = [earlier, later].map(
      (all) => all.find((it) => it.row === row && it.harness === harness)?.cell,
    );
    return !next || next.since !== cell.since || (cell.since === release && isReal(last));
  });
}

const TRIED = RELEASES.filter((release) => cellsToTry(release).length > 0).reverse();

async function observe({ row, harness }, version, release) {
  const run = async (scenario, endings = ENDINGS) =>
    finished(await runTask(version, harness, scenario.call?.(null, harness, release) ?? scenario), endings);
  try {
    return await PROBES[row]({ run, harness, release });
  } catch (error) {
    return { failure: error.message };
  }
}

test.concurrent.for(CHOSEN.length > 0 ? CHOSEN : TRIED)(
  "the programs do as the matrix says under coder-eval %s",
  async (version) => {
    const release = matchRelease(version)?.release;
    expect(release, `${version} in TASK_LINT_RELEASES is not a version`).toBeDefined();
    const cells = CHOSEN.length > 0 ? realCellsAt(release) : cellsToTry(release);
    const seen = await Promise.all(cells.map((cell) => observe(cell, version, release)));
    expect(cells.flatMap((cell, index) => differences(cell, seen[index], SHOWN_BY_FAKES))).toEqual([]);
  },
);

test("each row is tried on the newest release, unless no harness with a program takes it", () => {
  const takes = ({ harness, cell }) => harness in PROGRAMS && cell.state !== "rejected";
  const untried = cellsAt(NEWEST_RELEASE).filter((each) => takes(each) && !isReal(each.cell));
  expect(unique(untried.map(({ row, harness }) => (row === "docker" ? row : `${row} on ${harness}`)))).toEqual([
    "docker",
    "WebSearch on opencode",
  ]);
});

test("the programs are the versions that the matrix names", () => {
  const install = (release) =>
    execFileSync("tools/programs/install", [release], { cwd: REPOSITORY, encoding: "utf8" }).trim();
  const bin = `${install(NEWEST_RELEASE)}/bin`;
  const env = { PATH: `${bin}:/usr/sbin:/usr/bin:/bin`, HOME: temporaryFolder() };
  const commands = { "claude-code": "claude", codex: "codex", opencode: "opencode", pi: "pi" };
  for (const [harness, command] of Object.entries(commands)) {
    const said = execFileSync("unshare", ["--map-root-user", "--net", command, "--version"], { env, stdio: "pipe" });
    expect.soft(`${PROGRAMS[harness].name} ${/[\d.]{5,}/.exec(said)}`).toBe(programOf(harness, NEWEST_RELEASE));
  }
  for (const release of TRIED) {
    const pin = readlinkSync(`${install(release)}/antigravity-for-${release}`).split("==")[1];
    expect.soft(`Antigravity SDK ${pin}`, release).toBe(programOf("antigravity", release));
  }
});

/** A cell that says "no such tool" rests on these lists, so a new name here needs a look at own_tools.py. */
const OFFERED = {
  "claude-code": `Agent Bash Edit Glob Grep Read Skill TaskCreate TaskGet TaskList TaskUpdate WebFetch WebSearch Write
    ${CLAUDE_CODE_TOOLS.join(" ")}`,
  codex: `apply_patch create_goal exec_command get_goal request_user_input tool_search update_goal view_image web_search
    write_stdin`,
  antigravity: `define_subagent invoke_subagent manage_subagents manage_task read_url_content replace_file_content
    run_command schedule search_web send_message view_file write_to_file`,
  opencode: "bash edit glob grep read skill task todowrite webfetch write",
  pi: "bash edit read write",
};

test.for(Object.entries(OFFERED))("%s offers the tools that the scripted model knows", async ([harness, names]) => {
  const { requests } = await runTask(NEWEST_RELEASE, harness, work(harness, NEWEST_RELEASE));
  expect(requests[0].offered.toSorted()).toEqual(names.split(/\s+/).toSorted());
});
