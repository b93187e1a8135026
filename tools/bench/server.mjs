import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Client, timed, uriOf } from "./client.mjs";
import { CLI, median, mib, ms, printTable, race, taskLint, VERSUS_HEADER, versus } from "./measure.mjs";

export const SERVER = [process.execPath, CLI, "lsp", "--stdio"];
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

async function startUpOf(command, settings, suite, rounds) {
  const startUps = [];
  for (let round = 0; round < rounds; round++) {
    const { client, startUp } = await open(command, settings, suite);
    startUps.push(startUp);
    client.stop();
  }
  return median(startUps);
}

async function editTimes(client, task, count) {
  const times = [];
  for (let edit = 1; edit <= count; edit++) times.push(await editTask(client, task, edit));
  return times;
}

async function editAlone(command, settings, suite, count) {
  const { client } = await open(command, settings, suite);
  const edit = median(await editTimes(client, suite.task, count));
  const { mebibytes } = client;
  client.stop();
  return { edit, mebibytes };
}

/** From the start of the process to the last of the suite's findings. */
async function suiteTime(suite) {
  const { client, startUp } = await open(SERVER, {}, suite);
  const rest = await timed(() => client.settled(suite.task));
  client.stop();
  return startUp + rest;
}

/** Types in a task for as long as the suite takes when it is left alone. */
async function editsDuring(client, task, milliseconds) {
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

/** One server through a working day in small: typing while the suite is checked, and after, and then a rest. */
async function workOn(suite, suiteMilliseconds) {
  const { root, task, experiment } = suite;
  const log = join(root, "build.log");
  writeFileSync(log, "");
  const { client } = await open(SERVER, {}, suite);
  const meanwhile = await editsDuring(client, task, suiteMilliseconds);
  await client.settled(task);
  const afterwards = await editTimes(client, task, EDITS.many);
  const rechecks = [];
  if (experiment) client.open(experiment);
  for (const name of experiment ? ["first_key", "second_key", "third_key"] : [])
    rechecks.push(await timed(() => editExperiment(client, suite, name)));
  await client.settled(task);
  const { mebibytes } = client;
  // V8 tidies up for some seconds after heavy work.
  await setTimeout(IDLE_MS);
  const idle = await loadWhile(client, () => {});
  const logging = await loadWhile(client, () => {
    writeFileSync(log, String(performance.now()));
    client.connection.sendNotification("workspace/didChangeWatchedFiles", { changes: [{ uri: uriOf(log), type: 2 }] });
  });
  client.stop();
  rmSync(log);
  return { meanwhile, afterwards, rechecks, mebibytes, idle, logging };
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
  const [theirStart, ourStart] = [
    await startUpOf(yamlServer, settings, suite, rounds),
    await startUpOf(SERVER, {}, suite, rounds),
  ];
  const [cold] = race(rounds, taskLint(suite.root, "--no-cache"));
  const suiteTimes = [];
  for (let round = 0; round < rounds; round++) suiteTimes.push(await suiteTime(suite));
  const day = await workOn(suite, median(suiteTimes));
  const percent = (share) => `${share.toFixed(1)}% of a core`;
  const alone = (work, figure) => [work, figure, "", "", ""];
  printTable(VERSUS_HEADER, [
    versus("Start to first diagnostic", ourStart, RIVAL, theirStart, 3),
    versus("Start to the findings of the whole suite", median(suiteTimes), "1.5 cold lints", 1.5 * cold, 1),
    versus("Edit of a task to diagnostics, meanwhile", median(day.meanwhile), RIVAL, theirs.edit, 30),
    alone("The slowest of those edits", ms(Math.max(...day.meanwhile))),
    versus("Edit of a task to diagnostics, afterwards", median(day.afterwards), RIVAL, theirs.edit, 30),
    ...(suite.experiment
      ? [versus("Edit of an experiment to the suite's findings", median(day.rechecks), "1.5 cold lints", 1.5 * cold, 1)]
      : []),
    versus("Memory with the suite, after all those edits", day.mebibytes, "limit", SUITE_MIB, 1, mib),
    versus("Idle with the suite", day.idle, "limit", 1, 1, percent),
    alone("The same, told of ten unrelated writes a second", percent(day.logging)),
    versus(`Memory with a lone file, after ${EDITS.compared} edits`, ours.mebibytes, RIVAL, theirs.mebibytes, 1, mib),
    alone(`The same after ${EDITS.many} edits`, mib(oursLater.mebibytes)),
  ]);
}
