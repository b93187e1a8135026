import { describe, expect, test } from "vitest";
import { checkFix } from "../../support/fix.ts";
import { checkRule, lintFixture } from "../../support/fixture.ts";
import { assertion, casesOf, command, GUARD, inFile, json, rows, task } from "./cases.ts";

const raw = String.raw;

describe("regex-invalid", () => {
  const { reports, silent, fixed } = casesOf("regex-invalid", "error");

  test.each([
    ["a(b", "("],
    ["*.py", "*"],
    ["(?<name>a)", "(?<name>"],
    [raw`x\p{L}`, raw`\p`],
    [raw`C:\Users`, raw`\U`],
    [raw`[\w-.]`, raw`\w-.`],
    ["(?<=a+)b", "(?<=a+)"],
    ["it's (?i)x", "(?i)"],
  ])("%s, at %s", (pattern, text) => expect(reports(command(pattern)).text).toBe(text));

  test.each([
    inFile("(", "must_match: false"),
    "file_check, path: a, patterns: [{ pattern: a }, { pattern: '(' }]",
    "command_not_executed, command_pattern: '('",
    "command_executed, exclude_pattern: '('",
    "run_command, command: ls, stdout_match: regex, expected_stdout: '('",
    json(assertion("a", "operator: regex, expected: '('")),
  ])("in %s", (criterion) => void reports(criterion));

  test.each([4, 288, 2 ** 31])("flags: %i", (flags) => {
    expect(reports(inFile("a", `flags: ${flags}`)).text).toBe(`flags: ${flags}`);
  });

  test.each(["(?s)a.b", raw`\Aa\Z`, "(?P<n>a)(?P=n)", "a++", "(?>a)", "(?i:a)", "a{,2}", "{"])(
    "accepts %s",
    (pattern) => silent(command(pattern)),
  );

  test("reads a text as a regex only where it is one, and with its flags", () => {
    silent("run_command, command: ls, stdout_match: contains, expected_stdout: '('");
    silent(inFile("a # (", "flags: 64"));
    silent(inFile("a", "flags: 1"));
  });

  test("leaves it to the Load rule where the file does not load", () => {
    const criterion = "cli_called, tool: git, log: a, flags: { m: { matches_regex: '(' } }";
    reports(criterion, { release: "0.12.0" });
    expect(lintFixture(task(criterion), { release: "0.12.1" }).map(({ rule }) => rule)).toEqual(["invalid-value"]);
  });

  test("checks each row, and waits for one that is not there", () => {
    const finding = reports(command("x${row.p}"), rows("p: a", "p: (", "p: '[ '"));
    expect(finding).toMatchObject({
      message: expect.stringMatching(/^In row r1: /),
      text: "command_pattern: 'x${row.p}'",
    });
    expect(reports(command("x${row.p}"), rows("p: '(?i)'")).fixes).toEqual([]);
    silent(command("${row.p})"));
  });

  test("says so where it cannot tell", () =>
    void reports(command(`${"(".repeat(200)}a${")".repeat(200)}`), { level: "info" }));

  test("moves late flags", () => expect(fixed(command("^(?i)a|(?i)b"), "command_pattern")).toBe("(?i)^a|b"));

  test.each([
    ["plain", raw`a\d+\q`, 1],
    ["single", raw`'it''s\q'`, 1],
    ["double", raw`"\t\\d\\q"`, 1],
    ["literal", "|-\n      a\n      b\\q", 3],
    ["folded", ">-\n      a\n      b\\q", 3],
  ])("points at the characters in a %s scalar", (style, scalar, lines) => {
    const fixture = `success_criteria:\n  - type: command_executed\n    description: d\n    command_pattern: ${scalar}`;
    const { start, end } = lintFixture(fixture).find(({ rule }) => rule === "regex-invalid");
    expect(start.line).toBe(3 + lines);
    expect(fixture.split("\n")[start.line - 1].slice(start.column - 1, end.column - 1)).toBe(
      style === "double" ? raw`\\q` : raw`\q`,
    );
  });
});

describe("regex-exponential", () => {
  const { reports, silent } = casesOf("regex-exponential", "warning");
  const CONTINUED = raw`(?:[^&;\n\\]|\\\r?\n|\\.)*`;

  test("points at the repeat, and knows that . takes a line break in commands only", () => {
    expect(reports(command(`go ${CONTINUED}--x`))).toMatchObject({
      text: CONTINUED,
      message: expect.stringContaining(raw`\\[\s\S]`),
    });
    silent(inFile(`go ${CONTINUED}--x`));
    reports(inFile(`go ${CONTINUED}--x`, "flags: 16"));
  });

  test.each([
    "(a+)+b",
    raw`^(\w+\s*)+$`,
    "(.*)*x",
    raw`(?:.|\n)*?x`,
    raw`(?:.*\n)*x`,
    raw`(?=(?:\s|.)*x)`,
    "(?:--x|--.)+y",
  ])("%s", (pattern) => void reports(command(pattern)));

  test.each([
    raw`(?:[^&;\n]|\\\n)*x`,
    ".*a.*b.*c",
    raw`(?:\S+\s+)*x`,
    raw`(?:[^,]+,\s*)?x`,
    raw`(?:(?!go\s)[^;])*x`,
    raw`(?:\s+-\S+(?:\s+\S+)?)*x`,
    raw`(?:\w|\d)*x`,
    raw`(?:(?:\w|a)|b)*x`,
    "(?:.|(?:a|.)+a)*$",
    "(a+)+",
    "(a+)+b?",
    "(a++)+b",
    "(?>a+)+b",
    "(a+){2,3}b",
    raw`(?:.|\n)*$`,
  ])("is silent on %s", (pattern) => silent(command(pattern)));
});

describe("regex-double-escape", () => {
  const { reports, silent, fixed } = casesOf("regex-double-escape", "warning");

  test.each([
    [raw`git\\s+push`, raw`\\s`],
    [raw`v\\d{2}\\.x`, raw`\\d`],
    [raw`\\bgo\\b`, raw`\\b`],
    [raw`a[\\s\\S]*b`, raw`\\s`],
    [raw`id:\\s*\\w+`, raw`\\s`],
    [raw`a\.py\\s--x`, raw`\\s`],
  ])("%s", (pattern, text) => expect(reports(command(pattern)).text).toBe(text));

  test.each([
    raw`a\\.`,
    raw`C:\\src\\bin`,
    raw`C:\\Users\\d`,
    raw`out\\b\\data`,
    raw`dir\\d\.txt`,
    raw`\s\\d+`,
    raw`\\d\+`,
    raw`\\\s`,
    raw`a[\\/]b`,
  ])("is silent on %s", (pattern) => silent(command(pattern)));

  test("is silent on a search for a regex in a file", () => {
    silent(inFile(raw`re\.compile\(.*\\d`));
    silent(inFile(raw`\\d|\[0-9\]`));
  });

  test("is silent on double quotes and on JSON", () => {
    silent(raw`command_executed, command_pattern: "git\\s+push"`);
    silent(command(raw`\\d+`, "tool_name: Write"));
    reports(raw`command_executed, tool_name: Bash, command_pattern: "git\\\\s+push"`);
  });

  test("says what follows", () => {
    expect(reports(command(raw`a\\s+`)).message).toContain("the check cannot pass");
    expect(reports(command(raw`a\\s+`, GUARD)).message).toContain("the guard cannot fail");
    expect(reports(inFile(raw`a\\s+`, "must_match: false")).message).toContain("the guard cannot fail");
    expect(reports(command("a", raw`exclude_pattern: 'a\\s+'`)).message).toContain("not excluded");
  });

  test("halves the backslashes", () => expect(fixed(command(raw`a\\s+b\\.c`), "command_pattern")).toBe(raw`a\s+b\.c`));
});

describe("regex-yaml-damage", () => {
  const { reports, silent, fixed } = casesOf("regex-yaml-damage", "error");
  const inQuotes = (text) => `command_executed, command_pattern: "${text}"`;
  const block = (keys, header, text, mark = "") =>
    `success_criteria:\n  - description: d\n    type: ${keys.join("\n    ")}: ${header}${mark}\n      ${text}`;
  const PATTERN = ["command_executed", "command_pattern"];

  test.each([
    [raw`go\b`, raw`\b`],
    [raw`a\_b`, raw`\_`],
    [raw`src\app`, raw`\a`],
  ])("%s", (text, damaged) => expect(reports(inQuotes(text)).text).toBe(damaged));

  test.each([raw`a\tb`, raw`a\nb`, raw`\\bgo\\b`, raw`[\f\v\b]`, raw`\x08`, raw`\e\\[0m`, "é"])(
    "is silent on %s",
    (text) => silent(inQuotes(text)),
  );

  test("a path", () => {
    reports(raw`file_exists, path: "out\new.txt"`);
    reports(raw`llm_judge, prompt: p, files: [a, "out\bin"]`);
    silent('file_exists, path: "café.txt"');
  });

  test("a block's last line break", () => {
    checkRule("regex-yaml-damage", block(PATTERN, "|", "go", " #! warning"));
    checkRule("regex-yaml-damage", block(PATTERN, ">", "go", " #! warning"));
    checkRule("regex-yaml-damage", block(["file_exists", "path"], ">", "a.txt", " #! warning"));
    checkRule(
      "regex-yaml-damage",
      block(["run_command", "command: ls", "stdout_match: regex", "expected_stdout"], "|", "a", " #! info"),
    );
    checkRule("regex-yaml-damage", block(PATTERN, "|-", "go"));
    checkRule("regex-yaml-damage", block(PATTERN, "|", "(?x) go"));
    checkRule("regex-yaml-damage", block(["file_matches_regex", "path: a", "flags: 64", "pattern"], "|", "go"));
    checkRule("regex-yaml-damage", block(["json_check", "path: a", "json_schema"], "|", '{"type": "object"}'));
  });

  test("fixes both", () => {
    expect(fixed(inQuotes(raw`\bgo\\s+\b`), "command_pattern")).toBe(raw`\bgo\s+\b`);
    checkFix("regex-yaml-damage", block(PATTERN, "|", "go"), block(PATTERN, "|", "go").replace(/\|\s+/, ""));
  });
});

describe("regex-always-matches", () => {
  const { reports, silent } = casesOf("regex-always-matches", "warning");

  test.each(["a|", "|a", "(a|)", "a||b", "(go)?", raw`\d*`, ".*", "", "(?!.*x)", "(?s)(?!.*x).*", "^a*", "a|$"])(
    "%j",
    (pattern) => void reports(inFile(pattern)),
  );

  test.each([
    "^(?!.*x)",
    raw`\A(?!.*x)`,
    "go(?!.*x)",
    "^$",
    raw`^\s*$`,
    "a(b|)",
    ".+",
    raw`\b`,
    "(?=a)",
    "(?!a*)",
    "^a*+(?<!a)",
  ])("is silent on %s", (pattern) => silent(inFile(pattern)));

  test("a lone .* may mean every call", () => {
    silent(command(".*", "tool_name: Bash"));
    silent(command(".*", "min_count: 0, max_count: 20"));
    silent(command(".*", GUARD));
    silent(command(".*", "min_count: 3"));
    silent(command(".*", "exclude_pattern: ^ls"));
    silent("cli_called, log: a, flags: { title: { matches_regex: '.*' } }");
    silent(json(assertion("a", "operator: regex, expected: '.*'")));
    reports(json(assertion("a", "operator: regex, expected: 'a|'")));
    reports(command(".*"));
    reports(command("rm|", "tool_name: Bash"));
  });

  test("says what follows, and leaves exclude_pattern to its own rule", () => {
    expect(reports(inFile("a|b?"))).toMatchObject({ text: "b?", message: expect.stringContaining("no text can fail") });
    expect(reports(inFile("a|", "must_match: false")).message).toContain("can never pass");
    silent(command("a", "exclude_pattern: 'b|'"));
  });
});

describe("regex-posix-class", () => {
  const { reports, silent, fixed } = casesOf("regex-posix-class", "warning");

  test.each([
    ["a[[:space:]]+", "[:space:]", raw`a\s+`],
    ["[^[:alpha:]_[:digit:]]", "[:alpha:]", raw`[^A-Za-z_\d]`],
    ["[[:upper:]][[:punct:]]", "[:upper:]", "[A-Z][!-/:-@\\[-`{-~]"],
    ["[:space:][^[:alpha:]]", "[:space:]", raw`\s[^A-Za-z]`],
    ["[[:alpha:][:digit:]][:upper:]", "[:alpha:]", raw`[A-Za-z\d][A-Z]`],
    ["a[:digit:]", "[:digit:]", raw`a\d`],
  ])("%s", (pattern, text, mended) => {
    expect(reports(command(pattern)).text).toBe(text);
    expect(fixed(command(pattern), "command_pattern")).toBe(mended);
  });

  test.each([
    command(raw`\[\[:space:\]\]`),
    command("[a:]"),
    command("[[:other:]]"),
    `run_command, command: "grep '[[:space:]]' a"`,
  ])("is silent on %s", (criterion) => silent(criterion));
});

describe("pattern-vs-json", () => {
  const { reports, silent } = casesOf("pattern-vs-json", "error");
  const onWrite = (pattern, keys = "min_count: 1") => command(pattern, `tool_name: Write, ${keys}`);

  test.each([
    ["café", "é"],
    [raw`caf\u00e9`, raw`\u00e9`],
    ["[äö]+", "[äö]"],
    ["^src/", "^"],
    [raw`\.(md|txt)$`, "$"],
    [raw`(\.md|\.txt)\Z`, raw`\Z`],
    [raw`^\s*(?:a|b)|c$`, "^"],
    ["(?=.*é)a", "é"],
  ])("%s", (pattern, text) => expect(reports(onWrite(pattern)).text).toBe(text));

  test.each([
    "caf(é|e)",
    "café?",
    "é|a",
    "(^|/)src",
    'md("|$)',
    raw`^\{`,
    raw`"\}$`,
    "^.*a.*$",
    "^(?!.*é)",
    "[^é]",
    raw`caf\\u00e9`,
    raw`^\s*\W`,
    raw`\N{DIGIT ONE}`,
  ])("is silent on %s", (pattern) => silent(onWrite(pattern)));

  test("is silent where a command may be searched", () => {
    silent(command("^é$", "tool_name: Bash"));
    silent(command("^é$"));
  });

  test("says what follows", () => {
    expect(reports(onWrite("a$")).message).toContain("the check can never pass");
    expect(reports(onWrite("a$", GUARD)).message).toContain("the guard can never fail");
  });
});

describe("exclude-swallows", () => {
  const { reports, silent } = casesOf("exclude-swallows", "error");

  test.each(["''", "go", "'--help|'", "'.*'"])("%s", (exclude) => {
    expect(reports(command("go", `exclude_pattern: ${exclude}`)).message).toContain("can never pass");
    expect(reports(command("go", `${GUARD}, exclude_pattern: ${exclude}`)).message).toContain("can never fail");
  });

  test.each(["go --help", "null", "'^$'"])("is silent on %s", (exclude) =>
    silent(command("go", `exclude_pattern: ${exclude}`)),
  );

  test("an empty cell", () => void reports(command("go", "exclude_pattern: '${row.x}'"), rows("x: a", "x: null")));
});
