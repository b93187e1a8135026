import { toolRows } from "../../server/src/framework/matrix/tool-rows.ts";
import { finished, HONORED, toolNames } from "./observe.ts";
import { DONE } from "./scenario.ts";

const WORK = Object.keys(toolRows);

/** The fake does each kind of work with its harness's own tool, and the record shows the names that criteria see. */
const reported = (name) =>
  async function tool({ run }) {
    const scenario = { task: { agent: { allowed_tools: WORK } }, exchanges: [[{ tools: WORK }, DONE]] };
    const names = toolNames(finished(await run(scenario)));
    if (names.length !== WORK.length) throw new Error(`Calls were lost: ${names}`);
    const own = names[WORK.indexOf(name)];
    return names.includes(name) ? HONORED : { state: "silent", reportedAs: own === "absent" ? undefined : own };
  };

export const toolProbes = Object.fromEntries(WORK.map((name) => [name, reported(name)]));
