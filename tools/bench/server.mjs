import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Client, timed, uriOf } from "./client.mjs";
import { CLI, median, mib, ms, printTable, run, taskLint, VERSUS_HEADER, versus } from "./measure.mjs";

export const SERVER = [process.execPath, CLI, "lsp", "--stdio"];
const WITHOUT_FLAG = SERVER.toSpliced(1, 0, "--require", join(import.meta.dirname, "no-flag.cjs"));
const RIVAL = "yaml-language-server";
/** The rival waits 200 ms after each edit, so a comparison has few. */
const EDITS = { compared: 100, many: 1000 };
/** A quick typist. */
const KEYSTROKE_MS = 100;
const IDLE_MS = 15_000;
const SUITE_MIB = 150;

/** A fault that both servers report, on a line that tells one edit from the next. */
function withFault(text, edit) {
  const line = edit % 7;
  return {
    text: `${"\n".repeat(line)}expected_commands: x${edit}\n${text}`,
    isReported: ({ range }) => range.start.line === line,
  };
}

async function open(command, settings, { root, task }) {
  const { text, isReported } = withFault(readFileSync(task, "utf8"), 0);
  let client;
  const startUp = await timed(async () => {
    client = new Client(command, settings);
    await client.start(root);
    client.open(task, text);
    await client.diagnostic(task, isReported);
  });
  return { client, startUp };
}

function editTask(client, task, edit) {
  const { text, isReported } = withFault(readFileSync(task, "utf8"), edit);
  return timed(() => {
    client.edit(task, text);
    return client.diagnostic(task, isReported);
  });
}

/** `race` for jobs that time themselves. */
async function inTurns(rounds, ...jobs) {
  const times = jobs.map(() => []);
  for (let round = 0; round <= rounds; round++)
    for (const [index, job] of jobs.entries()) times[index].push(await job());
  return times.map((each) => median(each.slice(1)));
}

async function startUpOf(command, settings, suite) {
  const { client, startUp } = await open(command, settings, suite);
  await client.stop();
  return startUp;
}

async function editTimes(client, task, count) {
  const times = [];
  for (let edit = 1; edit <= count; edit++) times.push(await editTask(client, task, edit));
  return times;
}

async function editAlone(command, settings, suite, count) {
  const { client } = await open(command, settings, suite);
  const edit = median(await editTimes(client, suite.task, count));
  const { peak } = client.memory;
  await client.stop();
  return { edit, peak };
}

/** From the start of the process to the last of the suite's findings. */
async function suiteTime(suite) {
  const { client, startUp } = await open(SERVER, {}, suite);
  const remainder = await timed(() => client.settled(suite.task));
  await client.stop();
  return startUp + remainder;
}

/** The time of each edit of a task, at a typist's pace. */
async function typeFor(client, task, milliseconds) {
  const times = [];
  for (let edit = 1; edit <= Math.max(5, milliseconds / KEYSTROKE_MS); edit++) {
    await setTimeout(KEYSTROKE_MS);
    times.push(await editTask(client, task, edit));
  }
  return times;
}

/** Gives the experiment a key that only merging with its tasks shows to be wrong, so that each is checked again. */
async function editExperiment(client, { experiment }, name) {
  const text = readFileSync(experiment, "utf8");
  client.edit(experiment, text.replace(/^(\s*)- variant_id:.*$/m, `$&\n$1  agent: { ${name}: 1 }`));
  await client.diagnostic(experiment, ({ message }) => message.includes(name));
  await client.settled(experiment);
}

/** The percentage of a core that the server takes while `each` is called ten times a second. */
async function loadWhile(client, each) {
  const before = client.cpuMilliseconds;
  const elapsed = await timed(async () => {
    for (let tick = 0; tick < IDLE_MS / 100; tick++) await setTimeout(100, each());
  });
  return (100 * (client.cpuMilliseconds - before)) / elapsed;
}

/** A working day in small: typing while the suite is checked and after it, then edits of an experiment. */
async function workOn(client, suite, suiteMilliseconds) {
  const { task, experiment } = suite;
  const meanwhile = await typeFor(client, task, suiteMilliseconds);
  await client.settled(task);
  const afterwards = await typeFor(client, task, EDITS.compared * KEYSTROKE_MS);
  await editTimes(client, task, EDITS.many);
  const peakOfTyping = client.memory.peak;
  const rechecks = [];
  if (experiment) client.open(experiment);
  for (const name of experiment ? ["first_key", "second_key", "third_key"] : [])
    rechecks.push(await timed(() => editExperiment(client, suite, name)));
  await client.settled(task);
  return { meanwhile, afterwards, rechecks, peakOfTyping, ...client.memory };
}

/** The load of a server that has nothing to do: in silence, and while a build writes its log. */
async function rest(client, log) {
  // V8 tidies up for some seconds after heavy work.
  await setTimeout(IDLE_MS);
  const idle = await loadWhile(client, () => {});
  const logging = await loadWhile(client, () => {
    writeFileSync(log, String(performance.now()));
    client.connection.sendNotification("workspace/didChangeWatchedFiles", { changes: [{ uri: uriOf(log), type: 2 }] });
  });
  rmSync(log);
  return { idle, logging };
}

export async function benchServer(suite, { yamlServer, schemaFile }, scratch, rounds) {
  const settings = {
    yaml: {
      validate: true,
      schemaStore: { enable: false },
      kubernetesCRDStore: { enable: false },
      schemas: { [uriOf(schemaFile)]: "*.yaml" },
    },
  };
  const lone = { root: join(scratch, "lone"), task: join(scratch, "lone/task.yaml") };
  mkdirSync(lone.root);
  copyFileSync(suite.task, lone.task);
  const theirs = await editAlone(yamlServer, settings, lone, EDITS.compared);
  const ours = await editAlone(SERVER, {}, lone, EDITS.compared);
  const oursLater = await editAlone(SERVER, {}, lone, EDITS.many);
  const [theirStart, ourStart] = await inTurns(
    rounds,
    () => startUpOf(yamlServer, settings, suite),
    () => startUpOf(SERVER, {}, suite),
  );
  const [cold, whole] = await inTurns(
    rounds,
    () => run(taskLint(suite.root, "--no-cache")).milliseconds,
    () => suiteTime(suite),
  );
  const { client } = await open(SERVER, {}, suite);
  const day = await workOn(client, suite, whole);
  const { idle, logging } = await rest(client, join(suite.root, "build.log"));
  await client.stop();
  const { client: unflagged } = await open(WITHOUT_FLAG, {}, suite);
  const dayWithoutFlag = await workOn(unflagged, suite, whole);
  await unflagged.stop();

  const percent = (share) => `${share.toFixed(1)}% of a core`;
  const alone = (work, figure) => [work, figure, "", "", ""];
  printTable(VERSUS_HEADER, [
    versus("Start to first diagnostic", ourStart, RIVAL, theirStart, 3),
    versus("Start to the findings of the whole suite", whole, "1.5 cold lints", 1.5 * cold, 1),
    versus("Edit of a task to diagnostics, meanwhile", median(day.meanwhile), RIVAL, theirs.edit, 30),
    alone("The slowest of those edits", ms(Math.max(...day.meanwhile))),
    versus("Edit of a task to diagnostics, afterwards", median(day.afterwards), RIVAL, theirs.edit, 30),
    ...(suite.experiment
      ? [versus("Edit of an experiment to the suite's findings", median(day.rechecks), "1.5 cold lints", 1.5 * cold, 1)]
      : []),
    versus(`Peak memory with the suite, over ${EDITS.many} more edits`, day.peakOfTyping, "limit", SUITE_MIB, 1, mib),
    versus("Memory after three edits of an experiment", day.held, "limit", SUITE_MIB, 1, mib),
    versus("The peak during those", day.peak, "limit", SUITE_MIB, 1, mib),
    alone("The peak without the server's V8 flag", mib(dayWithoutFlag.peak)),
    versus("Idle with the suite", idle, "limit", 1, 1, percent),
    alone("The same, told of ten unrelated writes a second", percent(logging)),
    versus(`Peak memory with a lone file, over ${EDITS.compared} edits`, ours.peak, RIVAL, theirs.peak, 1, mib),
    alone(`The same over ${EDITS.many} edits`, mib(oursLater.peak)),
  ]);
}
