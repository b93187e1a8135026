// The words of a script for the model. A reply has `tools` or `text`, and may take `seconds` or be `unmetered`.
// tools/programs/own_tools.py does each step with the harness's own tool, and leaves out one that has none.

/** What each model call uses, as in tools/programs/wires.py. */
export const TOKENS = { input: 100, output: 10, cacheRead: 1000, cacheWrite: 10000 };

/** tools/programs/model.py tells a simulated user from the agent by this persona. */
export const PERSONA = "A simulated user.";

export const shell = (command) => ({ work: "Bash", command });
export const read = (path) => ({ work: "Read", path });
export const write = (path, text = "written\n") => ({ work: "Write", path, text });
export const edit = (path, old, text) => ({ work: "Edit", path, old, text });
/** `path` is its SKILL.md, for a harness that loads a skill by reading it. */
export const skill = (plugin, name, path) => ({ work: "Skill", plugin, skill: name, path });
/** The model calls the tool even where it is not offered. */
export const insisting = (step) => ({ ...step, insists: true });

export const together = (...tools) => ({ tools });
export const oneByOne = (...steps) => steps.map((step) => together(step));
export const DONE = { text: "That is all." };

/** A sandbox that starts with these texts. */
export function starting(files) {
  const list = Object.entries(files).map(([path, content]) => ({ path, content }));
  return { template_sources: [{ type: "starter_files", files: list }] };
}
