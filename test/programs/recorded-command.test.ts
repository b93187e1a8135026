import { expect, test } from "vitest";
import { Matrix } from "../../server/src/framework/matrix/matrix.ts";
import { recordedCommand, searchedTextsOf } from "../../server/src/framework/matrix/recorded-command.ts";
import { runTask } from "./driver.ts";
import { DONE, shell, together } from "./script.ts";

// biome-ignore format: a table
const COMMANDS = [
  "true", "true  a=b,c", `true "a b" 'c d'`, String.raw`true a\b 'c'`, `true "$HOME" 'x' !y`, "true a^b '^'", "true é",
  'true a\ntrue "b" \\\n c', `true '{"name": "it\\"s"}'`, `sh -c 'true "a  b"'`, "true `true` \"it's\"",
];

const exactly = (text) =>
  `\\A${text.replace(/[^\w\s]/gu, (character) => (character < "\x80" ? `\\${character}` : character))}\\Z`;

test.concurrent.for([
  ["0.9.4", "codex"],
  ["0.9.5", "codex"],
  ["0.12.16", "codex"],
  ["0.12.16", "pi"],
])("at %s, commands on %s are recorded and searched as the matrix says", async ([release, harness]) => {
  const searched = (at) => COMMANDS.flatMap((command) => searchedTextsOf(command, harness, new Matrix(at)));
  // Every text that we know any release to search, and the commands as they were written.
  const candidates = [...new Set([...COMMANDS, ...searched("0.12.16")])];
  const success_criteria = candidates.map((text) => ({
    type: "command_executed",
    description: text,
    command_pattern: exactly(text),
  }));
  const replies = [together(...COMMANDS.map(shell)), DONE];
  const { calls, record } = await runTask(release, harness, { task: { success_criteria }, replies });

  const recorded = COMMANDS.map((command) => recordedCommand(command, harness, new Matrix(release)));
  expect(new Set(calls.map(({ parameters }) => parameters.command))).toEqual(new Set(recorded));
  const found = record.success_criteria_results
    .filter(({ score }) => score === 1)
    .map(({ description }) => description);
  expect(new Set(found)).toEqual(new Set(searched(release)));
});
