import { describe, expect, test } from "vitest";
import { checkRule } from "../support/fixture.ts";

const check = (command, mark = "", more = "") =>
  `success_criteria:\n  - { type: run_command, description: d, ${more} command: ${JSON.stringify(command)} } ${mark}`;

describe("python-syntax", () => {
  const RULE = "python-syntax";

  test.each([
    ['python3 -c "import os; if os.sep: print(1)"', "if cannot follow a semicolon"],
    ["python -uc 'print((1)'", "a ( is never closed"],
    ['python3 -c "import os\\nprint(1)"', "a backslash stands outside a string"],
    ['python3 -c "\n  import os\n  print(1)"', "line 2 of this program, so the check fails: this line is indented"],
    ["python3 -c \"print 'a'\"", "print needs parentheses"],
    ['python3 -c "print(\'a)"', "a string is never closed"],
    ['python3 -c "print("a, b" + "!")"', "Python cannot compile"],
    ["python3 -c \"open('$TASK_DIR/a'))\"", "this ) closes nothing"],
    ["bash -c 'python3 -c \"x = = 1\"'", "the syntax is invalid"],
    ["python3 - <<'EOF'\nif 1:\nprint(1)\nEOF", "a block has to be indented"],
    ["python3 <<EOF\nif 1:\n  return 1\nEOF", "return stands outside a function"],
  ])("%j", (command, text) => {
    expect(checkRule(RULE, check(command, "#! error"))[0].message).toContain(text);
  });

  test.each([
    'python3 -c "print(\\"a\\", 1.)"',
    "python3 -c \"d = {}; print(f'{d['a']}')\"",
    'python3 -c "print(1 $OPERATOR 2)"',
    "python3 - <<-EOF\n\tif 1:\n\t  print('\\$')\n\tEOF",
    "python2 -c 'print 1'",
    "python3 -c 'x = t\"{1}\"'",
    "python3 tool.py -c 'not python ('",
    "python3 tool.py <<EOF\nnot python (\nEOF",
  ])("is silent on %j", (command) => {
    checkRule(RULE, check(command));
  });

  test("the finding lies at the fault", () => {
    const [{ start }] = checkRule(
      RULE,
      'pre_run:\n  - command: |\n      python3 -c "\n      import os\n      os.sep ? 1" #! error',
    );
    expect(start).toEqual({ line: 5, column: 14 });
  });
});

describe("sleep-past-timeout", () => {
  const RULE = "sleep-past-timeout";

  test.each(["sleep 30", "make && sleep 1m && make test", "sleep 20; (sleep 10.5; make)"])("%s", (command) => {
    checkRule(RULE, check(command, "#! error"));
    checkRule(RULE, check(command, "", "timeout: 90,"));
  });

  test("a hook has a timeout too", () => {
    const [{ message }] = checkRule(RULE, "pre_run: [{ command: sleep 45, timeout: 40 }] #! error");
    expect(message).toContain("sleeps for 45 s, and its timeout stops it after 40 s");
  });

  test.each([
    "sleep 29",
    "sleep 99 & make",
    "make || sleep 99",
    "until make; do sleep 99; done",
    "make && exit 0; sleep 99",
    "test -f slow && sleep 99; make",
    "timeout 5 sleep 99",
    "sleep $WAIT",
  ])("is silent on %s", (command) => {
    checkRule(RULE, check(command));
  });
});

describe("bashism under cmd.exe", () => {
  const onWindows = (text) => `${text}\n# file: task-lint.yaml\nruns: [{ os: windows }]`;

  test.each([
    ["if [ -d seed ]; then echo go; fi", "if ... then"],
    ["for f in a b; do echo a; done", "a POSIX loop"],
    ["cd a && MODE=1 python b.py", "NAME=value"],
    ["python b.py 2>/dev/null", "/dev/null"],
    ["python -c 'print(1)'", "single quotes"],
    ["mkdir -p out", "mkdir -p"],
    ['find . -name "*.py"', "this find"],
    ["python a.py | grep -q ok", "has no grep, unless"],
  ])("%s", (command, text) => {
    expect(checkRule("bashism", onWindows(check(command, "#! warning")))[0].message).toContain(text);
  });

  test("a missing program is info where the exit code is ignored", () => {
    checkRule("bashism", onWindows("post_run: [{ command: rm -rf out }] #! info"));
  });

  test.each([
    ': ; if [ "${PREP:-0}" = 1 ]; then echo go; fi',
    'python -c "import os; x=1; print(\\"$(a)\\"); exit(0)"',
    'bash -c "if [ -d a ]; then rm -r a; fi"',
    "if exist out (rmdir /s /q out) else (echo none)",
    "set MODE=1&& dotnet test --filter Name=a 2>nul",
    "for %f in (*.txt) do type %f",
    "echo done (test only)",
  ])("is silent on %s", (command) => {
    checkRule("bashism", onWindows(check(command)));
  });
});

test("pipefail is not said to be bash's alone", () => {
  const [{ message }] = checkRule("bashism", check("set -o pipefail; make | tail", "#! warning"));
  expect(message).toContain("an older dash");
});

test("timeouts that together leave the agent no time", () => {
  const task = (limit, mark = "") =>
    `run_limits: { task_timeout: ${limit} }\n${check("make a", "", "timeout: 500,")}\n  - { type: run_command, description: e, command: make b, timeout: 700 } ${mark}`;
  expect(checkRule("criterion-timeout", task(1200, "#! info"))[0].message).toContain("add up to 1200 s");
  checkRule("criterion-timeout", task(1201));
  expect(checkRule("criterion-timeout", task(600, "#! info"))[0].message).toContain("this one never applies");
});

describe("task-leaves-experiment", () => {
  const RULE = "task-leaves-experiment";
  const under = (task, defaults, variant = "") =>
    `${task}\n# file: experiment.yaml\nexperiment_id: e\ndefaults: { ${defaults} }\nvariants: [{ variant_id: a, ${variant} }]`;
  const [CODEX, DOCKER] = ["agent: { type: codex }", "sandbox: { driver: docker }"];

  test("its own harness is a warning, and its own driver info", () => {
    checkRule(RULE, under("agent: { type: claude-code } #! warning", CODEX));
    checkRule(RULE, under("sandbox: { driver: tempdir } #! info", DOCKER));
    checkRule(RULE, under("sandbox: { driver: tempdir } #! info", "driver: docker"));
  });

  test("is silent where the experiment agrees or says nothing, where a layer above decides, and without an agent", () => {
    checkRule(RULE, under(`${CODEX}\n${DOCKER}`, `${CODEX}, ${DOCKER}`));
    checkRule(RULE, under(`${CODEX}\n${DOCKER}`, ""));
    checkRule(RULE, under("agent: { type: pi }", CODEX, CODEX));
    checkRule(RULE, under("agent: { type: pi }", CODEX), { types: ["codex"] });
    checkRule(RULE, under("agent: { type: none }", CODEX));
  });
});
