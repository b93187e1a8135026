import { readFileSync } from "node:fs";
import { Client, timed, uriOf } from "./client.mjs";
import { CLI, median, mib, ms, printTable, race, taskLint, VERSUS_HEADER, versus } from "./measure.mjs";

export const SERVER = [process.execPath, CLI, "lsp", "--stdio"];
const RIVAL = "yaml-language-server";
/** The rival waits 200 ms after each edit, so it gets fewer; that can only flatter its memory. */
const EDITS = { ours: 1000, rival: 30 };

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

async function measure(command, settings, suite, rounds, editCount) {
  const startUps = [];
  for (let round = 0; round < rounds; round++) {
    const { client, startUp } = await open(command, settings, suite);
    startUps.push(startUp);
    client.stop();
  }
  const { client } = await open(command, settings, suite);
  const edits = [];
  for (let edit = 1; edit <= editCount; edit++) edits.push(await editTask(client, suite.task, edit));
  const { mebibytes } = client;
  client.stop();
  return { startUp: median(startUps), edit: median(edits), mebibytes };
}

/** Gives the experiment a key that only merging with its tasks shows to be wrong, and types in a task meanwhile. */
async function editExperiment(suite) {
  const { experiment, task } = suite;
  const { client } = await open(SERVER, {}, suite);
  const text = readFileSync(experiment, "utf8");
  const change = async (name) => {
    client.edit(experiment, text.replace(/^(\s*)- variant_id:.*$/m, `$&\n$1  agent: { ${name}: 1 }`));
    await client.diagnostic(experiment, ({ message }) => message.includes(name));
    // The server answers this once no check is pending.
    await client.connection.sendRequest("task-lint/status", { textDocument: { uri: uriOf(experiment) } });
  };
  client.open(experiment);
  await change("first_key");
  const follows = await timed(() => change("second_key"));
  const pending = change("third_key");
  const keystrokes = [];
  for (let edit = 1; edit <= 20; edit++) keystrokes.push(await editTask(client, task, edit));
  await pending;
  client.stop();
  return { follows, keystroke: Math.max(...keystrokes) };
}

export async function benchServer(suite, { yamlServer, schemaFile }, rounds) {
  const settings = {
    yaml: {
      validate: true,
      schemaStore: { enable: false },
      kubernetesCRDStore: { enable: false },
      schemas: { [uriOf(schemaFile)]: "*.yaml" },
    },
  };
  const theirs = await measure(yamlServer, settings, suite, rounds, EDITS.rival);
  const ours = await measure(SERVER, {}, suite, rounds, EDITS.ours);
  const rows = [
    versus("Start to first diagnostic", ours.startUp, RIVAL, theirs.startUp, 2),
    versus("Edit of a task to diagnostics", ours.edit, RIVAL, theirs.edit, 10),
    versus(`Memory after ${EDITS.ours} edits`, ours.mebibytes, RIVAL, theirs.mebibytes, 1, mib),
  ];
  if (suite.experiment) {
    const { follows, keystroke } = await editExperiment(suite);
    const [cold] = race(rounds, taskLint(suite.root, "--no-cache"));
    rows.push(versus("Edit of an experiment to its suite-wide findings", follows, "a cold lint", cold, 1));
    rows.push(["The slowest edit of a task meanwhile", ms(keystroke), "", "", ""]);
  }
  printTable(VERSUS_HEADER, rows);
}
