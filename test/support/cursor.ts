import { dedent } from "../../server/src/base/text.ts";
import { openFixture, ROOT } from "./fixture.ts";

export const CURSOR = "‸";

/**
 * Opens a fixture that has `‸` in one of its files, and gives the arguments of an editor feature and that file's text.
 * In a string, the first file is task.yaml and starts with a task_id; nothing is added after the cursor.
 */
export function atCursor(fixture, flags = {}) {
  const marked = typeof fixture === "string" ? filesOf(fixture) : fixture;
  const [name, content] = Object.entries(marked).find(([, text]) => text.includes(CURSOR));
  const text = content.replace(CURSOR, "");
  const { workspace, reader } = openFixture({ ...marked, [name]: text }, flags);
  return { args: [workspace, `${ROOT}/${name}`, content.indexOf(CURSOR)], text, reader };
}

function filesOf(fixture) {
  const [task, ...named] = dedent(fixture).split(/^# file: (.+)\n?/m);
  const files = { "task.yaml": `task_id: a\n${task}` };
  for (let index = 0; index < named.length; index += 2) files[named[index]] = named[index + 1];
  return files;
}
