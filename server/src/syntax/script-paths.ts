// A guess at the files that a script opens, from the paths that it builds on its own place or on a variable.
// No finding rests on it. It widens what a task depends on, and what a fix has to mount.

export interface ScriptPath {
  /** The variable that it may start at. Otherwise it starts at or a little above the script. */
  readonly variable?: string;
  readonly rest: string;
}

/** `, "a", "b"`, `/ "a" / "b"` or `+ "/a/b"`. */
const NAMES = String.raw`(?<names>(?:\s*[,/+(]\s*["'][\w./-]{1,200}["']){1,20})`;
const VARIABLE = String.raw`(?:environ(?:\[|\.get\()|getenv\()["'](?<variable>\w+)["'][^\])\n]{0,20}[\])]`;
const IN_SHELL_OR_NODE = /(?:\$\{?(\w+)\}?"?|\)"?|["'](?=\.))((?:\.{1,2})?\/[\w./-]{1,200})/g;
const MAX_ANCHORS = 20;

export function pathsInScript(text: string, isPython: boolean): ScriptPath[] {
  if (!isPython)
    return [...text.matchAll(IN_SHELL_OR_NODE)].map(([, variable, rest]) => ({ variable, rest: `./${rest}` }));
  if (!/__file__|environ|getenv/.test(text)) return [];
  // The names that hold a path, such as HERE.
  const anchors = new Map<string, ScriptPath>([["__file__", { rest: "." }]]);
  const pattern = (names: string, flags?: string): RegExp =>
    new RegExp(String.raw`(?:${VARIABLE}|\b(?<anchor>${[...anchors.keys()].join("|")})\b)${names}`, flags);
  const pathOf = ({ groups: { variable, anchor = "", names = "" } = {} }: RegExpMatchArray): ScriptPath => {
    const start = anchors.get(anchor) ?? { variable, rest: "." };
    return {
      ...start,
      rest: [start.rest, ...(names.match(/(?<=["'])[\w./-]+(?=["'](?:\s*[,/+(]|$))/g) ?? [])].join("/"),
    };
  };
  const further = String.raw`[\w.()[\]]{0,80}?${NAMES}`;
  let start = pattern(`(?:${further})?`);
  for (const [, name = "", value = ""] of text.matchAll(/^[ \t]*(\w+)(?:: \w+)? = (.*)/gm)) {
    const match = anchors.size < MAX_ANCHORS && start.exec(value);
    if (!match) continue;
    anchors.set(name, pathOf(match));
    start = pattern(`(?:${further})?`);
  }
  return [...text.matchAll(pattern(further, "g"))].map(pathOf);
}
