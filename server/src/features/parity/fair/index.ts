// What the command loads for `--fair`, and only then.
export { shellLineOf } from "./command.ts";
export { draftFair } from "./fair.ts";
export { experimentText, renderFair } from "./render.ts";
