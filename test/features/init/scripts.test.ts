import { describe, expect, test } from "vitest";
import { init, launches, NIGHT, runsOf, SUITE, script } from "./suite.ts";

const RUN = "coder-eval run tasks -e experiments/night.yaml";

describe("a launch in a script", () => {
  test.each([
    'cd "$(dirname "$0")"\nuv run coder-eval run tasks -e experiments/night.yaml',
    'HERE="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\ncd "$HERE"\nuvx coder-eval@0.11.2 run -e "$HERE/experiments/night.yaml"',
    '(cd /tmp)\nE=${E:-experiments/night.yaml}\nif coder-eval run "tasks/**/*.yaml" -e "$E" > log; then :; fi',
  ])("is read from %j", (text) => {
    expect(script(text)).toEqual([NIGHT]);
  });

  test("takes each value of a loop", () => {
    const text =
      "for e in night smoke; do for t in codex pi; do coder-eval run -e experiments/$e.yaml --type $t; done; done";
    expect(script(text)).toEqual([
      { ...NIGHT, harnesses: ["codex", "pi"] },
      { ...NIGHT, harnesses: ["codex", "pi"], experiment: "evals/experiments/smoke.yaml" },
    ]);
  });

  test("keeps the -D values that are literal and valid", () => {
    const text =
      "coder-eval run -e experiments/night.yaml --driver docker -D run_limits.max_turns=9 -D 'agent.allowed_tools=[Read]' -D nope=1 -D run_limits.max_usd=$X";
    expect(script(text)[0].set).toEqual({
      "sandbox.driver": "docker",
      "run_limits.max_turns": 9,
      "agent.allowed_tools": ["Read"],
    });
  });

  test.each([
    "# coder-eval run tasks",
    "echo coder-eval run tasks",
    "cat <<E\ncoder-eval run tasks\nE",
    "coder-eval plan tasks",
    "coder-eval run --help",
    "cd made-later && coder-eval run $T --type pi",
    "coder-eval run gone/*.yaml",
    "coder-eval 'run ((",
  ])("is not seen in %j", (text) => {
    expect(script(text)).toBeUndefined();
  });

  test.each([
    [
      `if [ "$A" = codex ]; then f="--type codex"; elif test "$A" = pi; then f="-T pi"; else f=; fi\n${RUN} $f`,
      "night as-written, night codex, night pi",
    ],
    [`case "$1" in codex|pi) ;; *) exit 2;; esac\n${RUN} --type "$1"`, "night codex, night pi"],
    [`A=\${A:-pi}\nif [[ $A == codex && -n $KEY ]]; then login; fi\n${RUN} --type $A`, "night codex, night pi"],
    [`a=(--type codex); [ -f x ] || a+=(--type pi)\n${RUN} "\${a[@]}"`, "night codex, night pi"],
    [
      "if ok; then e=night t=codex; else e=smoke t=pi; fi\ncoder-eval run tasks -e experiments/$e.yaml -T $t",
      "night codex, smoke pi",
    ],
    [`if [ "$A" = pi ]; then t=pi; else t=codex; fi\nif [ "$A" = pi ]; then exit; fi\n${RUN} -T $t`, "night codex"],
    [`n=0; ((n++)); [ $n -eq 0 ] && exit 1\n${RUN}`, "night as-written"],
    [`t=pi; f() { local t=codex; }; f; pushd /; popd; set -- -T $t\n${RUN} "$@"`, "night pi"],
    [
      `declare -A F=([codex]=-v [pi]=-v)\nfor t in "\${!F[@]}"; do ${RUN} -T $t \${F[$t]}; done`,
      "night codex, night pi",
    ],
    [`t=codex; t=pi\n${RUN} -T $t`, "night pi"],
    [`one() { local t=$1; shift; ${RUN} -T "$t" "$@"; }\none codex; one pi -v`, "night codex, night pi"],
    [`nightly() { ${RUN}; }\n"$@"`, "night as-written"],
    [`for p in codex:a pi:b; do ${RUN} -T \${p%%:*}; done`, "night codex, night pi"],
    [`for t in {codex,pi,x}; do [ $t = x ] && continue; ${RUN} -T $t; done`, "night codex, night pi"],
    ["for e in experiments/*.yaml; do coder-eval run tasks -e $e; done", "night as-written, smoke as-written"],
    [`CMD=(timeout 9 ${RUN})\n"\${CMD[@]}" \${T:+--type pi}`, "night as-written, night pi"],
    ["find tasks -name '*.yaml' | sort | xargs coder-eval execute -e experiments/night.yaml", "night as-written"],
    [`bash -c "uvx --from 'coder-eval[codex]==0.11.2' ${RUN} -T codex"`, "night codex"],
    [`${RUN} --type "$AGENT"`, "night unknown"],
  ])("follows the flags in %j", (text, expected) => {
    expect(launches(script(text))).toBe(expected);
  });

  test.each([
    ['coder-eval run "$@"', { guessed: true }],
    ["coder-eval run $(cat list)", { guessed: true }],
    ["coder-eval run tasks --tags $T", { guessed: true }],
    ["coder-eval run tasks/ui/$NAME.yaml", { guessed: true, tasks: ["evals/tasks/ui/*"] }],
    ["coder-eval run $(find tasks -not -name 'a*')", { guessed: true }],
    [
      'a=(); for f in tasks/*/*.yaml; do grep -q x "$f" && a+=("$f"); done; coder-eval run "${a[@]}"',
      { guessed: true },
    ],
    ['coder-eval run tasks "$@"', {}],
    ["coder-eval run tasks/ui $MORE", { tasks: ["evals/tasks/ui"] }],
    ['m=; [ -n "$MODEL" ] && m="--model $MODEL"; coder-eval run tasks $m', { "model-from-cli": true }],
  ])("is guessed only where the tasks cannot be told: %j", (text, expected) => {
    expect(script(`${text} -e experiments/night.yaml`)).toEqual([{ ...NIGHT, ...expected }]);
  });

  test("is followed into another script, with its arguments", () => {
    const options = "while [ $# -gt 0 ]; do case $1 in --agent) a=$2; shift 2;; *) shift;; esac; done";
    const files = {
      "evals/lib.sh": "E=experiments/night.yaml",
      "evals/one.sh": `cd "$(dirname "$0")"; . ./lib.sh\n${options}\ncoder-eval run tasks -e $E --type $a`,
      "all.sh": "evals/one.sh --quiet --agent codex\nbash -e evals/one.sh --agent pi",
    };
    expect(launches(runsOf(files))).toBe("night codex, night pi");
  });

  test("that nothing leads to is mentioned", () => {
    const { text } = init({ ...SUITE, "evals/run.sh": `idle() { ${RUN}; }` });
    expect(text).toContain("# Launches may be missing: evals/run.sh");
  });

  test("is found among many conditions that do not bear on it", () => {
    const guards = Array.from({ length: 60 }, (_, n) => `[ -f a${n} ] || exit 1; if b${n}; then x="$x ${n}"; fi`).join(
      "\n",
    );
    const { config, text } = init({ ...SUITE, "evals/run.sh": `${guards}\n[ $A = 1 ] && f="-T pi" || f=\n${RUN} $f` });
    expect(launches(config.runs)).toBe("night as-written, night pi");
    expect(text).not.toContain("may be missing");
  });

  test.each(["f() { f; }; f", "./evals/run.sh", `a=x; ${"a=$a$a; ".repeat(60)} f() { f $a; }; f`])(
    "that never ends is said to be unfinished: %#",
    (endless) => {
      const { config, text } = init({ ...SUITE, "evals/run.sh": `coder-eval run evals/tasks\n${endless}` });
      expect(config.runs).toHaveLength(1);
      expect(text).toContain("# Launches may be missing: evals/run.sh");
    },
  );
});
