import { cpSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { Client, timed, uriOf } from "./client.mjs";
import { runRecords, taskWithSteps, writeFiles } from "./generated.mjs";
import { median, ms, printTable, REPOSITORY, race, taskLint } from "./measure.mjs";
import { SERVER } from "./server.mjs";
import { NEWEST } from "./suite.mjs";

/** Every other command and editor request, on a small input and on a large one. */
export async function benchFeatures(suite, scratch, rounds) {
  const examples = join(REPOSITORY, "examples");
  const large = writeFiles(join(scratch, "large-task"), { "task.yaml": taskWithSteps("large", 2200) });
  const largeTask = join(large, "task.yaml");
  const onCopy = (source, args, without) => {
    const copy = join(scratch, "copy");
    const before = () => {
      rmSync(copy, { recursive: true, force: true });
      cpSync(source, copy, {
        recursive: true,
        filter: (path) => !path.endsWith(".task-lint-cache") && !(without && path.endsWith(without)),
      });
    };
    return { ...taskLint(copy, ...args), before };
  };
  const onTasks = (command) => [taskLint(suite.root, command, suite.task), taskLint(large, command, largeTask)];
  const onSuites = (args, without) => [examples, suite.root].map((source) => onCopy(source, args, without));
  const audits = [10, 10_000].map((rows) =>
    taskLint(writeFiles(join(scratch, `runs-${rows}`), runRecords(rows)), "audit", "codex", "claude-code"),
  );
  const [TASKS, SUITES] = ["a real task; 1 MB", `examples; ${suite.tasks.length} tasks`];
  const onExperiments = [
    taskLint(examples, "experiments/nightly.yaml"),
    taskLint(suite.root, suite.experiment ?? suite.task),
  ];
  const fair = ["parity", ".", "--fair", "fair.yaml", "--type", "claude-code", "--type", "codex"];
  const firstRun = suite.experiment ? ["-e", relative(suite.root, suite.experiment)] : [];
  const commands = [
    ["Lint of one experiment", SUITES, onExperiments],
    ["`resolve`", TASKS, onTasks("resolve")],
    ["`parity TASK`", TASKS, onTasks("parity")],
    ["`parity FOLDER`", SUITES, onSuites(["parity", "."])],
    ["`parity --fair`", SUITES, [onCopy(examples, fair), onCopy(suite.root, [...fair, ...firstRun])]],
    ["`upgrade`", SUITES, onSuites(["upgrade", NEWEST])],
    ["`init`", SUITES, onSuites(["init"], "task-lint.yaml")],
    ["`audit`", "10; 10,000 rows", audits],
  ];
  const rows = commands.map(([name, inputs, jobs]) => [name, inputs, ...race(Math.min(rounds, 2), ...jobs).map(ms)]);
  const [small, big] = [await requests(suite.root, suite.task, rounds), await requests(large, largeTask, rounds)];
  rows.push(
    ...Object.keys(small).map((name) => [`${name}, right after an edit`, TASKS, ms(small[name]), ms(big[name])]),
  );
  printTable(["Work", "Inputs", "Small", "Large"], rows);
}

async function requests(root, task, rounds) {
  const client = new Client(SERVER);
  await client.start(root);
  const text = `max_turn: 5\n${readFileSync(task, "utf8")}`;
  const textDocument = { uri: uriOf(task) };
  const lineOfKey = text.split("\n").findIndex((line) => line.startsWith("success_criteria:"));
  const [start, atKey] = [0, lineOfKey].map((line) => ({ line, character: 3 }));
  client.open(task, text);
  await client.settled(task);
  const asked = {
    Hover: ["textDocument/hover", { textDocument, position: atKey }],
    Completion: ["textDocument/completion", { textDocument, position: start }],
    "Code actions": [
      "textDocument/codeAction",
      { textDocument, range: { start, end: start }, context: { diagnostics: [] } },
    ],
  };
  const times = {};
  for (const [name, [method, params]] of Object.entries(asked)) {
    const each = [];
    for (let round = 0; round < rounds; round++) {
      client.edit(task, `${text}\n# ${name} ${round}\n`);
      each.push(
        await timed(async () => {
          const answer = await client.connection.sendRequest(method, params);
          if (!answer || answer.length === 0) throw new Error(`${method} had no answer.`);
        }),
      );
      await client.settled(task);
    }
    times[name] = median(each);
  }
  await client.stop();
  return times;
}
