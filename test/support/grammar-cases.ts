import { beforeAll, expect, test } from "vitest";
import { ourGrammars, tokenizer } from "./textmate.ts";

type Tokenize = Awaited<ReturnType<typeof tokenizer>>;

export const inCriterion = (line) =>
  `task_id: a\nsuccess_criteria:\n  - type: file_matches_regex\n    ${line}\ntags: [x]\n`;

const COLOURED = [
  ["initial_prompt: Say ${row.word} to ${row.who}", "variable.other.property", ["word", "who"]],
  ['initial_prompt: "${row.word} and ${other}"', "variable.other.property", ["word"]],
  ["initial_prompt: |\n  Say\n  ${row.word}.\n", "variable.other.property", ["word"]],
  [inCriterion("pattern: '^${row.word}$'"), "variable.other.property", ["word"]],
  [inCriterion("pattern: '^${row.word}$'"), "keyword.control.anchor", ["^", "$"]],
  ["a: 1 # task-lint: ignore[rule-a, rule-b] reason", "entity.name.type.rule", ["rule-a", "rule-b"]],
  ["# task-lint: ignore-file[rule-a] why\na: 1", "keyword.control.directive", ["task-lint: ignore-file"]],
  [inCriterion("# task-lint: rejects git 'a' #1\n    pattern: a"), "string.unquoted.example", ["git 'a' #1"]],
  [inCriterion("# task-lint: matches a\n    pattern: a"), "keyword.control.directive", ["task-lint: matches"]],
  [inCriterion(String.raw`pattern: 'it''s\d+'`), "constant.character.escape.regexp", [String.raw`\d`]],
  [inCriterion(String.raw`pattern: "\"\\d+"`), "constant.character.escape.regexp", [String.raw`\\d`]],
  [inCriterion("command_pattern: git (add|rm)* # a|b"), "keyword.operator", ["|", "*"]],
  [inCriterion("exclude_pattern: '[a-z+]{2,}?'"), "keyword.operator.quantifier", ["{2,}?"]],
  [inCriterion("patterns: [{ pattern: 'a+', flags: 2 }]"), "string.regexp", ["a", "+"]],
  [inCriterion("flags: { out: { matches_regex: 'a?' } }"), "keyword.operator.quantifier", ["?"]],
  ["success_criteria:\n- pattern: 'a+'\n\n# note\n- pattern: 'b*'\n", "keyword.operator.quantifier", ["+", "*"]],
  [inCriterion("command: \"grep pattern: 'a+'\""), "string.regexp", []],
  [inCriterion("command: |\n      pattern: 'a+'"), "string.regexp", []],
  [inCriterion("command_pattern: null"), "string.regexp", []],
  [`${inCriterion("path: a")}other:\n  pattern: 'a+'`, "string.regexp", []],
];

const OTHER_YAML = [
  "on: push\njobs:\n  a:\n    steps:\n      - with: { pattern: 'dist-*' }\n        run: echo ${{ matrix.row.x }} ${HOME}",
  "properties:\n  id:\n    type: string\n    pattern: '^[a-z]+$' # noqa: ignore[x]\n    exclude_pattern: a.*",
  "text: |\n  success_criteria:\n    - pattern: 'a+'\n  # task-lint: ignore[a]\nnext: 1",
];

const UNFINISHED_REGEXES = [
  "'[a'",
  "'(a'",
  String.raw`'a\'`,
  "''",
  '""',
  "''''",
  "''''''",
  String.raw`"a\\"`,
  '"["',
  "a[ # ]",
  "a\\",
];

/** What has to hold over any YAML grammar. `hosts` gives that grammar's files. */
export function testGrammarsOver(hosts) {
  let plain: Tokenize;
  let injected: Tokenize;
  beforeAll(async () => {
    plain = await tokenizer(hosts(), []);
    injected = await tokenizer(hosts(), ourGrammars());
  });

  const coloured = (text, scope) =>
    injected(text)
      .filter(({ scopes }) => scopes.some((name) => name.startsWith(scope)))
      .map((token) => token.text);

  test.each(COLOURED)("in %j, %s is %j", (text, scope, expected) => {
    expect(coloured(text, scope)).toEqual(expected);
  });

  test.each(OTHER_YAML)("other YAML keeps every token: %j", (text) => {
    expect(injected(text)).toEqual(plain(text));
  });

  test.each(UNFINISHED_REGEXES)("the regex %s ends with its scalar", (regex) => {
    const text = inCriterion(`pattern: ${regex}\n    path: 'a+'`);
    expect(changedOutsideOurs(plain(text), injected(text))).toEqual([]);
    expect(injected(text).find((token) => token.text === "a+").scopes).not.toContain("string.regexp.task-lint");
  });

  return { coloured, changes: (text) => changedOutsideOurs(plain(text), injected(text)) };
}

/** The characters that we do not colour, and that a theme would still show differently. */
function changedOutsideOurs(before, after) {
  const looks = (tokens) =>
    tokens.flatMap(({ text, scopes }) => {
      const visible = scopes.filter((name) => !name.startsWith("meta."));
      const isOurs = visible.some((name) => name.endsWith(".task-lint"));
      return [...text.replace(/\s/g, "")].map(() => ({ text, isOurs, scope: visible.at(-1) }));
    });
  const expected = looks(before);
  return looks(after).filter(({ isOurs, scope }, index) => !isOurs && scope !== expected[index].scope);
}
