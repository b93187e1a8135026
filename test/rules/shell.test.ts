import { describe, expect, test } from "vitest";
import { checkRule, lintFixture, ROOT } from "../support/fixture.ts";

const check = (command, level = "", more = "") =>
  `success_criteria:\n  - { type: run_command, description: d, ${more} command: ${JSON.stringify(command)} }${level && ` #! ${level}`}\n`;
const hook = (command, level = "") => `pre_run:\n  - command: ${JSON.stringify(command)}${level && ` #! ${level}`}\n`;
const config = (text) => `# file: task-lint.yaml\n${text}\n`;
const WINDOWS = config("runs: [{ os: windows }]");

/** The usual pair of tables: commands that a rule reports, and commands that it leaves alone. */
function commands(rule, level, { reported, silent, more = "", after = "" }) {
  test.each(reported)("reports %s", (command) => void checkRule(rule, check(command, level, more) + after));
  test.each(silent)("is silent on %s", (command) => void checkRule(rule, check(command, "", more) + after));
}

/** The characters that a rule's only finding underlines. */
function underlined(rule, fixture) {
  const [{ start, end }] = lintFixture(fixture).filter((finding) => finding.rule === rule);
  return fixture.split("\n")[start.line - 1].slice(start.column - 1, end.column - 1);
}

const fixedTo = ([finding]) => finding.fixes.map(({ safe, operations }) => [safe, operations[0].value]);

describe("shell-syntax", () => {
  commands("shell-syntax", "error", {
    reported: [
      'grep "a out.txt',
      "echo 'it's'",
      "if test -f a; then true",
      "test -f a &&",
      "python3 -c print(1)",
      "ls | assert(a",
      "for f in *; do test -s $f done",
      'echo $(grep "a)',
      "echo ${{ inputs.name }}",
      "python3 - <<'EOF' import sys EOF",
      "python3 - <<'EOF'\nimport sys\n  EOF\n",
    ],
    silent: [
      "bash -c 'if then'",
      "true # it's a comment",
      "[[ -f a ]]",
      'echo "${a:-it\'s}"',
      "if exist a (exit 0) else (exit 1)",
      "python3 - <<'EOF'\nprint('a\nEOF\n",
      "cat <<EOF\nno end",
      "case $a in (x) true;; *) false;; esac",
      "echo ${row.name} ${#a} ${a%.*} ${10} ${?}",
      'if exist "%TASK_DIR%\\" (exit 0)',
    ],
  });

  test("covers the hooks of tasks and experiments", () => {
    checkRule("shell-syntax", hook("echo 'a", "error"));
    const defaults = `defaults: { post_run: [{ command: "echo 'a" }] } #! error`;
    checkRule("shell-syntax", `# file: experiment.yaml\nexperiment_id: e\nvariants: [{ variant_id: a }]\n${defaults}`);
  });

  test.each([
    "success_criteria:\n  - type: run_command\n    description: d\n    command: ! grep -q TODO a #! error\n",
    "pre_run: [{ command: ! grep -q TODO a }] #! error\n",
    "pre_run:\n  - command: &c ! 'grep -q TODO a' #! error\n",
  ])("reports a ! that YAML drops: %j", (fixture) => {
    const [{ fixes }] = checkRule("shell-syntax", fixture);
    expect(fixes).toMatchObject([
      { safe: false, operations: [{ text: expect.stringMatching(/^(["'])! grep -q TODO a\1$/) }] },
    ]);
  });

  test.each(["'! grep a b'", "!!str grep a b", "# look !\n      grep a b", "|\n      ! grep a b"])(
    "is silent on command: %j",
    (value) => void checkRule("shell-syntax", `pre_run:\n  - command: ${value}\n`),
  );

  test("sees what a dataset row makes of a command", () => {
    checkRule(
      "shell-syntax",
      `${check("grep -q '${row.word}' a", "error")}dataset: { rows: [{ id: a, word: "it's" }] }`,
    );
  });

  test("does not apply under cmd.exe, though it does in a container on Windows", () => {
    const command = "echo it's done";
    checkRule("shell-syntax", check(command) + WINDOWS);
    checkRule("shell-syntax", `${check(command)}tags: [windows]`);
    checkRule("shell-syntax", `${check(command, "error")}sandbox: { driver: docker }\n${WINDOWS}`);
    checkRule("shell-syntax", `${check(command, "error")}tags: [windows]\n${config("runs: [{ os: linux }]")}`);
  });
});

describe("bashism", () => {
  commands("bashism", "warning", {
    reported: [
      "! [[ -f a ]]",
      "source .venv/bin/activate && pytest",
      "set -euo pipefail\npytest",
      '[ "$a" == b ]',
      'test "$(cat a)" == b',
      "pytest &>/dev/null",
      "pytest >& log",
      "pytest |& tail",
      "diff <(sort a) b",
      'grep -q a <<< "$b"',
      "a=(1 2)",
      "echo ${a/b/c}",
      "echo ${a:0:2}",
      "echo ${a,,}",
      "(( n > 2 ))",
      "function f { true; }",
      "ls src/{a,b}.py",
      "ls !(a).py",
      "grep $'\\t' a",
      "echo -e 'a\\n'",
      "a | b; exit ${PIPESTATUS[0]}",
      "x=$(if [[ -f a ]]; then echo 1; fi)",
      "sh -c '[[ -f a ]]'",
      "python3 %TASK_DIR%/check.py",
      "type %SUITE_ROOT%\\a.txt",
    ],
    silent: [
      "bash -c 'source a && [[ -f b ]]'",
      'timeout 9 /bin/bash -lc "set -o pipefail; a | b"',
      "bash <<'EOF'\n[[ -f a ]]\nEOF",
      "true # [[ source ]]",
      "grep -E '[[:space:]]==' a 2>&1 >&2",
      '[ "$a" = == ]',
      "!(grep -q a b)",
      "((test -f a && test -f b) || test -f c)",
      "f() { true; }; echo $((1 + 2)) ${a:-b} ${a##*/}",
      "find . -exec test -s {} +",
      "aws --query {a:b,c:d}",
      "date +%Y%m%d; printf '%s%s' a b; curl a/%2F%AB%CD",
      "grep -q '%TEMP%' run.bat",
      "rg -q %TEMP% run.bat",
      `python3 -c "assert '%APPDATA%' in open('run.bat').read()"`,
    ],
  });

  test("under cmd.exe it is $VAR that stays as written", () => {
    checkRule("bashism", check("python $TASK_DIR/check.py", "warning") + WINDOWS);
    checkRule("bashism", check("python ${SUITE}/check.py", "warning") + WINDOWS);
    for (const command of ["python %TASK_DIR%\\check.py", "a &> b", 'pwsh -c "echo $HOME"', 'bash -c "echo $HOME"'])
      checkRule("bashism", check(command) + WINDOWS);
    for (const command of [`python -c "assert '$HOME' in open('a').read()"`, 'node -e "ID=1; console.log(`${ID}`)"'])
      checkRule("bashism", check(command) + WINDOWS);
  });

  test("one command gives one finding, which names each construct", () => {
    const [{ message }] = checkRule("bashism", check("source a; [[ -f b ]] &>c", "warning"));
    expect(message).toMatch(/source, \[\[ \]\] and &>.*always passes/);
  });

  test.each([
    "command: test -f a && source b",
    "command: 'echo ''a'' && source b'",
    'command: "echo \\"a\\"\\nsource b"',
    "command: |\n      test -f a\n      source b",
    "command: >-\n      test -f a &&\n      sh -c 'source b'",
  ])("points at the characters in %j", (command) => {
    expect(underlined("bashism", `pre_run:\n  - ${command}`)).toBe("source");
  });
});

describe("script-missing", () => {
  const after = "# file: check.py\n# file: tools/run.js\n# file: my data.json\n";
  commands("script-missing", "error", {
    after,
    reported: [
      "python3 $TASK_DIR/gone.py",
      "cd $TASK_DIR && python3 chek.py",
      'cd "$TASK_DIR/tools" && ./gone.sh | grep ok',
      'python3 "$(dirname "$TASK_DIR")/gone.py"',
      'python3 "${TASK_DIR}/gone.py" --flag',
      '"$TASK_DIR"/gone',
      "uv run python $TASK_DIR/../shared/gone.py || true",
      "diff out.txt $TASK_DIR/expected.txt",
      "grep -f $TASK_DIR/words.txt out.txt",
      "grep a $TASK_DIR/words.txt",
      "cp -r $TASK_DIR/fixture/. .",
      "python3 - < $TASK_DIR/gone",
      "bash -c 'cd app && python3 $TASK_DIR/gone.py'",
      "python3 -c \"import os;exec(open(os.path.join(os.environ['TASK_DIR'],'gone.py')).read())\"",
      "python3 $TASK_DIR/gone.py > $TASK_DIR/log",
    ],
    silent: [
      '! grep -q "$TASK_DIR/expected" out.txt',
      "grep -e $TASK_DIR/check.sh out.txt",
      "python3 $TASK_DIR/check.py",
      "cd $TASK_DIR && python3 ./check.py out.py",
      "cd $TASK_DIR/tools/ && node run.js",
      "cd $TASK_DIR && make && python3 made.py",
      "cd $TASK_DIR && python3 -m gone.py",
      "cd $TASK_DIR/$sub && python3 gone.py",
      "cd $TASK_DIR || python3 gone.py",
      'cat "$TASK_DIR/my data.json" $TASK_DIR/my\\ data.json',
      "cat $TASK_DIR/*.txt $TASK_DIR/$name.py $TASK_DIR/{a,b}.py",
      "pytest $TASK_DIR/check.py::test_a",
      "node $TASK_DIR/tools/run",
      'watch "$TASK_DIR/check.py --fast"',
      "pytest --junitxml=$TASK_DIR/report.xml -o $TASK_DIR/out > $TASK_DIR/log; cp a $TASK_DIR/b",
      "mkdir $TASK_DIR/made && cat $TASK_DIR/made/a",
      "[ -f $TASK_DIR/extra.sh ] && sh $TASK_DIR/extra.sh",
      "$TASK_DIR/node_modules/.bin/tsc",
      ". $TASK_DIR/.env.local",
      "cp -r $TASK_DIR/tools/. $TASK_DIR/tools/ $TASK_DIR/tools/../check.py .",
      "python3 $UNKNOWN/gone.py",
      "TASK_DIR=/opt; python3 $TASK_DIR/gone.py",
      "grep -q '$TASK_DIR/gone.py' a; echo $TASK_DIR/gone.py",
    ],
  });

  test("an argument of an unknown program is a warning", () => {
    checkRule("script-missing", check("python3 $TASK_DIR/check.py --spec $TASK_DIR/spec.json", "warning") + after);
  });

  test("covers hooks, declared variables, the reference, a judge's files and cmd.exe", () => {
    checkRule("script-missing", hook("python3 $ROOT/gone.py", "error") + config("variables: { ROOT: . }"));
    checkRule("script-missing", hook("python3 $ROOT/gone.py") + config("variables: { ROOT: elsewhere }"));
    checkRule("script-missing", `${check("cmp a $REFERENCE_DIR/a", "error")}reference: { directory: tools }\n${after}`);
    checkRule(
      "script-missing",
      "success_criteria: [{ type: llm_judge, description: d, prompt: p, files: [$TASK_DIR/a.md] }] #! error",
    );
    checkRule("script-missing", check("python %TASK_DIR%\\gone.py", "error") + WINDOWS);
    checkRule("script-missing", check("python %TASK_DIR%\\Check.py") + after + WINDOWS);
  });

  test("$TASK_DIR in a hook is another rule's", () => {
    checkRule("script-missing", hook("python3 $TASK_DIR/gone.py"));
  });

  test("checks each dataset row, and then offers no fix", () => {
    const rows = "dataset: { rows: [{ id: check }, { id: chek }] }\n";
    expect(
      fixedTo(checkRule("script-missing", check("python3 $TASK_DIR/${row.id}.py", "error") + rows + after)),
    ).toEqual([]);
  });

  test("offers the nearest path", () => {
    const findings = checkRule("script-missing", check('node "$TASK_DIR/tool/run.js" a', "error") + after);
    expect(fixedTo(findings)).toEqual([[false, 'node "$TASK_DIR/tools/run.js" a']]);
  });
});

describe("hook-variable-unset", () => {
  const RULE = "hook-variable-unset";

  test.each([
    "cp $TASK_DIR/a $TASK_DIR/b .",
    'cp "${REFERENCE_DIR}/a" .',
    "bash -c 'cp $TASK_DIR/a .'",
    'test -d "$TASK_DIR/data"',
    "TASK_DIR=$TASK_DIR python3 seed.py",
    "python3 -c \"import os;print(os.environ['TASK_DIR'])\"",
    "cat <<EOF\n$TASK_DIR\nEOF",
    "echo ${row.name} > a",
  ])("reports the hook %s", (command) => void checkRule(RULE, hook(command, "error")));

  test.each([
    "cp ${TASK_DIR:-.}/a .",
    'if [ -d "$TASK_DIR" ]; then cp $TASK_DIR/a .; fi',
    "export TASK_DIR=/opt; cp $TASK_DIR/a .",
    '[ -z "$TASK_DIR" ] || cp $TASK_DIR/a .',
    "echo '$TASK_DIR' $TASK_DIRECTORY # $TASK_DIR",
    "node -e 'rows.map((row) => `${row.name}`)'",
  ])("is silent on the hook %s", (command) => void checkRule(RULE, hook(command)));

  test("is silent on a variable that the host supplies", () => {
    checkRule(RULE, hook("cp $TASK_DIR/a .") + config("variables: { TASK_DIR: . }"));
    checkRule(RULE, `${hook("cp $TASK_DIR/a .")}sandbox: { docker: { env_passthrough_extra: [TASK_DIR] } }`);
  });

  test("knows cmd.exe's spelling", () => {
    checkRule(RULE, hook("copy %TASK_DIR%\\a .", "error") + WINDOWS);
  });

  test("criteria get $REFERENCE_DIR only in later releases", () => {
    const reference = "reference: { directory: good }\n# file: good/a\n";
    checkRule(RULE, check("cmp $TASK_DIR/a $REFERENCE_DIR/a") + reference);
    checkRule(RULE, check("cmp $TASK_DIR/a $REFERENCE_DIR/a", "error") + reference, { release: "0.10.2" });
    const judge =
      "success_criteria: [{ type: agent_judge, description: d, prompt: p, files: [$REFERENCE_DIR/a] }] #! error\n";
    checkRule(RULE, judge + reference, { release: "0.10.2" });
  });

  test("a row goes into the task's prompt and criteria only", () => {
    checkRule(
      RULE,
      `
      description: One task for each \${row.name}.
      dataset: { rows: [{ id: a, name: b }] }
      initial_prompt: Greet \${row.name}.
      agent: { system_prompt: "You are \${row.name}." } #! error
      simulation: { enabled: true, persona: p, goal: "Ask for \${row.name}." } #! error
      sandbox:
        template_sources:
          - { type: starter_files, files: [{ path: a, content: "\${row.name}" }] } #! error
          - { type: starter_files, files: [{ path: b.js, content: "\${row.price}" }] }
      # file: experiment.yaml
      experiment_id: e
      variants:
        - { variant_id: a, initial_prompt: "Hail \${row.name}." } #! error
        - { variant_id: b, prompt_mutations: [{ type: suffix, content: "\${row.name}" }] } #! error`,
    );
  });

  test("without a dataset, a text may just quote a template literal", () => {
    checkRule(RULE, `simulation: { enabled: true, persona: p, goal: "The page shows \${row.name} as it is." }`);
  });

  test("the stock image lacks a variable that is not passed on", () => {
    const task = (docker, level) =>
      `sandbox: { driver: docker, docker: { ${docker} } }\n${hook("sh $ROOT/a.sh", level)}${config("variables: { ROOT: . }")}`;
    checkRule(RULE, task("", "warning"));
    checkRule(RULE, task("env_passthrough_extra: [ROOT]"));
    checkRule(RULE, task("image: ours"));
    checkRule(RULE, task("image: 'coder-eval-agent:0.12.16'", "warning"));
  });
});

describe("command-cannot-fail", () => {
  commands("command-cannot-fail", "warning", {
    reported: [
      "pytest || true",
      "pytest || :",
      "cd app && npm test | tail -3",
      "pytest; echo done",
      "ls | while read f; do test -s $f; done; echo done",
      "pytest\nexit 0\n",
      "test -f a && echo yes || echo no",
      "find . -name '*.flow'",
      "grep a b | head -n 1",
      "pytest 2>&1 | tee log",
      "ls *.py | wc -l",
      "if grep -q a b; then echo yes; else echo no; fi",
      "(cd app; pytest | cat)",
      "bash -c 'pytest | tail -5'",
    ],
    silent: [
      "test -f a && echo yes",
      "until curl -s localhost; do sleep 1; done; echo up",
      "cd app && echo yes",
      "cd app && npm test && ls | head",
      "test -f a || exit 1; echo yes",
      "set -e\npytest\necho done",
      "set -o pipefail; pytest | tee log",
      "bash -o pipefail -c 'pytest | cat'",
      "bash -ec 'pytest; echo done'",
      "find . -name '*.flow' | grep -q .",
      "find . -name '*.py' -exec ruff check {} +",
      "test $(ls | wc -l) -gt 1",
      "! ls | head",
      "ls | sort -c",
      "ls | cat - b",
      "cat a",
      "echo a > out/marker",
      "if grep -q a b; then echo yes; else false; fi",
      ": ${NAME:?}; echo yes",
    ],
  });

  test.each([
    "expected_stdout: '1',",
    "score_from_stdout: true,",
    "expected_exit_code: 1,",
    "weight: 0,",
    "pass_threshold: 0,",
  ])("is silent with %s", (more) => void checkRule("command-cannot-fail", check("ls | wc -l", "", more)));

  test("is silent on hooks, and under cmd.exe", () => {
    checkRule("command-cannot-fail", hook("rm a || true"));
    checkRule("command-cannot-fail", check("pytest; echo done") + WINDOWS);
  });
});

describe("exit-guard-inverted", () => {
  commands("exit-guard-inverted", "warning", {
    more: "expected_exit_code: 1,",
    reported: [
      "test -f a && grep -q x a",
      'f=$(ls *.md); [ -n "$f" ] && grep -q x "$f"',
      "cd app && [ -d src ] && grep -rq x src",
      "test -f a || exit 1; grep -q x a",
    ],
    silent: [
      "test -f a || exit 2; grep -q x a",
      "test -f a && grep -q x a || exit 2",
      "test -f a",
      "test -f a && test -f b",
      "grep -q x a",
    ],
  });

  test("is silent where 0 is expected", () => {
    checkRule("exit-guard-inverted", check("test -f a && grep -q x a"));
  });
});

describe("negated-grep-no-file", () => {
  const RULE = "negated-grep-no-file";
  commands(RULE, "warning", {
    reported: [
      "! grep -q TODO out.txt",
      '! grep -E -A 2 -e a -e b "out.txt"',
      "! cat out.txt | grep -q TODO",
      "! grep -q a out.txt && ! grep -q b out.txt",
      "grep -q TODO out.txt && exit 1 || exit 0",
      "if grep -q TODO out.txt; then exit 1; fi",
    ],
    silent: [
      "test -f out.txt && ! grep -q TODO out.txt",
      "grep -q done out.txt && ! grep -q TODO out.txt",
      "! grep -rq TODO src",
      "! grep -q TODO *.txt",
      "! git log | grep -q TODO",
      "make && ! grep -q TODO out.txt",
    ],
  });

  const guard = (sibling, level) => `${check("! grep -q TODO out.txt", level)}  - { description: d, ${sibling} }\n`;

  test.each([
    "type: file_exists, path: ./out.txt",
    "type: file_contains, path: '*.txt', includes: [a]",
    "type: run_command, command: grep -q done out.txt",
    "type: run_command, command: python3 $TASK_DIR/check.py",
  ])("is silent beside %s", (sibling) => void checkRule(RULE, guard(sibling)));

  test.each([
    "type: file_exists, path: other.txt",
    "type: file_exists, path: out.txt, pass_threshold: 0",
    "type: run_command, command: '! grep -q FIXME out.txt'",
  ])("reports once beside %s", (sibling) => void checkRule(RULE, guard(sibling, "warning")));

  test("is silent on a file that the sandbox starts with", () => {
    const sandbox = "sandbox: { template_sources: [{ type: template_dir, path: start }] }\n";
    checkRule(RULE, `${check("! grep -q TODO out.txt")}${sandbox}# file: start/out.txt`);
    checkRule(RULE, `${check("! grep -q TODO out.txt", "warning")}${sandbox}# file: start/in.txt`);
    checkRule(RULE, check("! grep -q TODO out.txt") + hook("tar xf /opt/app.tar"));
    checkRule(RULE, `${check("! grep -q TODO out.txt")}sandbox: { driver: docker, docker: { working_dir: /app } }`);
  });
});

describe("grep-dollar", () => {
  commands("grep-dollar", "warning", {
    reported: [
      'grep -qE "\\$vars\\.a" f',
      'egrep "a \\$5" f',
      'cat f | grep -P -e "\\${a}"',
      'grep --extended-regexp "\\$a" f',
    ],
    silent: [
      'grep -qF "\\$vars" f',
      'grep -q "\\$vars" f',
      "grep -qE '\\$vars' f",
      'grep -qE "done\\$" f',
      'grep -qE "(a\\$|b\\$)" f',
      'grep -qE "\\\\\\$vars" f',
      'grep -qE "[\\$]vars" f',
      'grep -qE a "\\$file"',
    ],
  });

  test("the fix keeps every other escape's meaning", () => {
    const findings = checkRule("grep-dollar", check('grep -qE "\\"\\$a\\.b\\$" f', "warning"));
    expect(fixedTo(findings)).toEqual([[false, "grep -qE '\"\\$a\\.b$' f"]]);
  });

  test("there is no fix where the shell has something to expand", () => {
    expect(fixedTo(checkRule("grep-dollar", check('grep -qE "\\$a $b" f', "warning")))).toEqual([]);
  });
});

describe("command-leaves-sandbox", () => {
  commands("command-leaves-sandbox", "warning", {
    reported: [
      "grep -rq a ../..",
      'f=$(find ../.. -name a); test -n "$f"',
      'cat "../../a"',
      "cd ../.. && ls",
      "jq .a ../../a.json",
      "check --root=../..",
      "python3 ../../check.py",
      "test -f ../../out.txt",
    ],
    silent: [
      "cat $TASK_DIR/../../a",
      "cd a/b && cat ../../c",
      "git -C a/b diff ../../c.py",
      "grep -q ../../lib main.js",
      '[ "$(readlink a)" = ../../b ]',
      "cat a/b/../../c",
      "check --expect=../../lib.js",
      "npm --prefix=a/b ../../c.js",
      "python3 serve.py ../../etc/passwd | grep -q denied",
      "test ! -e ../../evil.txt",
    ],
  });

  test("a hook grades nothing", () => {
    checkRule("command-leaves-sandbox", hook("ls ../.."));
  });
});

test.each([
  ["substitutions", "$(".repeat(2000)],
  ["closed substitutions", `echo ${"$(echo ".repeat(200)}$TASK_DIR/a${")".repeat(200)}`],
  ["subshells", `${"( ".repeat(20_000)}true${" )".repeat(20_000)}`],
  ["a chain", '! grep -qE "\\$a" ../../b &&'.repeat(4000)],
  ["a sound chain", `${'grep -qE "\\$a" b &&'.repeat(4000)} true`],
  ["a sum", `echo $((${"1+".repeat(50_000)}1))`],
  ["variables", `cat ${"$TASK_DIR/a/".repeat(10_000)}`],
  ["missing paths", `cat ${"$TASK_DIR/a ".repeat(10_000)}`],
  ["a deep path", `cat $TASK_DIR/${"a/".repeat(50_000)}`],
  ["inner shells", "sh -c '[[ a ]]';".repeat(8000)],
  ["brackets", `grep -E "${"[".repeat(100_000)}\\$a" b`],
  ["sheer length", "a ".repeat(1_000_000)],
])("no rule fails on a hostile command: %s", (_, command) => {
  const findings = lintFixture(`sandbox: { driver: docker }\n${check(command)}`);
  expect(findings.filter(({ file }) => file !== `${ROOT}/task.yaml`)).toEqual([]);
});
