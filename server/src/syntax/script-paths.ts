// A guess at the files that a script opens, from the paths that it builds on its own place or on a variable.
// No finding rests on it. It widens what a task depends on, and what a fix has to mount.

export interface ScriptPath {
  /** The variable that it may start at. Otherwise it starts at or a little above the script. */
  readonly variable?: string;
  readonly rest: string;
}

/** `, "a", "b"`, `/ "a" / "b"` or `+ "/a/b"`. */
const NAMES = String.raw`((?:\s*[,/+(]\s*["'][\w./-]{1,200}["']){1,20})`;
const UNDER_VARIABLE = new RegExp(
  String.raw`(?:environ(?:\[|\.get\()|getenv\()["'](\w+)["'][^\])\n]{0,20}[\])]\)?${NAMES}`,
  "g",
);
const IN_SHELL_OR_NODE = /(?:\$\{?(\w+)\}?"?|\)"?|["'](?=\.))((?:\.{1,2})?\/[\w./-]{1,200})/g;
const MAX_ANCHORS = 20;

export function pathsInScript(text: string, isPython: boolean): ScriptPath[] {
  if (!isPython)
    return [...text.matchAll(IN_SHELL_OR_NODE)].map(([, variable, rest]) => ({ variable, rest: `./${rest}` }));
  const joined = (names = ""): string => `./${names.match(/(?<=["'])[\w./-]+(?=["'](?:\s*[,/+(]|$))/g)?.join("/")}`;
  const paths: ScriptPath[] = [...text.matchAll(UNDER_VARIABLE)].map(([, variable, names]) => ({
    variable,
    rest: joined(names),
  }));
  if (!text.includes("__file__")) return paths;
  const anchors = new Set(["__file__"]);
  for (const [, name = "", value = ""] of text.matchAll(/^[ \t]*(\w+)(?:: \w+)? = (.*)/gm))
    if (anchors.size < MAX_ANCHORS && !/["']/.test(value) && value.match(/\w+/g)?.some((word) => anchors.has(word)))
      anchors.add(name);
  const beside = new RegExp(String.raw`\b(?:${[...anchors].join("|")})\b[\w.()[\]]{0,80}?${NAMES}`, "g");
  return [...paths, ...[...text.matchAll(beside)].map(([, names]) => ({ rest: joined(names) }))];
}
