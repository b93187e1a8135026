import { describe, expect, test } from "vitest";
import { init, launches, NIGHT, runsOf, SUITE } from "./suite.ts";

const RUN = "coder-eval run tasks -e experiments/night.yaml";

describe("a launch in a Makefile", () => {
  test("is read through make's variables, with CRLF too", () => {
    const makefile = [
      "EVAL := FOO=1 .venv/bin/coder-eval # the program",
      "TASKS := $(shell find tasks -name '*.yaml' -type f)",
      "JOBS ?= 4",
      "night:",
      "\t@$(EVAL) run $(TASKS) -j $(JOBS) -v \\",
      "\t  -e $(or $(EXPERIMENT),experiments/night.yaml) --exclude-tags slow,windows",
      "smoke:",
      "\t-${EVAL} run $(wildcard tasks/ui/*.yaml) --experiment=experiments/smoke.yaml -t smoke -T codex -m $(MODEL)",
      "\t$(EVAL) run tasks/ui/*.yaml -eexperiments/smoke.yaml -t smoke --type pi --model x | tee log",
    ];
    for (const end of ["\n", "\r\n"])
      expect(runsOf({ "evals/Makefile": makefile.join(end) })).toEqual([
        { ...NIGHT, "exclude-tags": ["slow", "windows"] },
        {
          experiment: "evals/experiments/smoke.yaml",
          tasks: ["evals/tasks/ui/*.yaml"],
          tags: ["smoke"],
          harnesses: ["codex", "pi"],
          "model-from-cli": true,
          cwd: "evals",
        },
      ]);
  });

  test("marks what variables hide", () => {
    const { config, guesses } = init({
      ...SUITE,
      Makefile: "t-%:\n\tcd evals && coder-eval run tasks/$* -e experiments/night.yaml --type $$AGENT",
    });
    expect(config.runs).toEqual([{ name: "night", guessed: true, experiment: NIGHT.experiment, cwd: "evals" }]);
    expect(guesses).toBe(2);
  });

  test("is only mentioned if its experiment cannot be told", () => {
    const { config, text } = init({ ...SUITE, Makefile: "x:\n\tcoder-eval run evals/tasks -e $(WHICH)" });
    expect(config.runs).toBeUndefined();
    expect(text).toContain("# Left out: a `coder-eval run` in Makefile");
  });

  test("survives variables that loop or keep doubling", () => {
    const doubling = Array.from({ length: 60 }, (_, step) => `V${step + 1} = $(V${step}) $(V${step})`).join("\n");
    const makefile = `A = $(B)\nB = $(A)\nV0 = x\n${doubling}\nx:\n\tcoder-eval run -e experiments/night.yaml $(A) -j "$(V60)"`;
    expect(runsOf({ "evals/Makefile": makefile })).toEqual([{ ...NIGHT, guessed: true }]);
  });

  test.each([
    [
      `ifeq ($(A),codex)\nF = -T codex\nelse ifdef B\nF = -T pi\nelse\nF =\nendif\nx:\n\t${RUN} $(F)`,
      "night as-written, night codex, night pi",
    ],
    [`A ?= pi\nx:\n\t${RUN} -T $(A)\ny:\n\t$(MAKE) x A=codex`, "night codex, night pi"],
    [`F := -v\nF += -T pi\nF := $(F) -j 2\nx: ; ${RUN} $(F)`, "night pi"],
    [`x:\n\t${RUN} $(if $(A),-T pi)`, "night as-written, night pi"],
    [`x:\n\t$(foreach a,codex pi,${RUN} -T $(a);)`, "night codex, night pi"],
    [`x:\n\tfor a in codex pi; do \\\n\t  ${RUN} -T $$a; \\\n\tdone`, "night codex, night pi"],
    [`all: $(addprefix on-,codex pi)\non-%:\n\t${RUN} -T $*`, "night codex, night pi"],
    [`A = codex pi\nT = $(A:%=on-%)\nall: $(T)\n$(T): on-%:\n\t${RUN} -T $*`, "night codex, night pi"],
    [`codex pi:\n\t${RUN} -T $@`, "night codex, night pi"],
    [`A = pi\nc: A = codex\nc: x\nx:\n\t${RUN} -T $(A)`, "night codex, night pi"],
    [`define one\n@echo $(1)\n@${RUN} -T $(1)\nendef\nx:\n\t$(call one,pi)`, "night pi"],
    [`x:\n\tcd /tmp\n\t${RUN}\n\t# ${RUN} -T codex\n#\t${RUN} -T pi`, "night as-written"],
  ])("follows the flags in %j", (text, expected) => {
    expect(launches(runsOf({ "evals/Makefile": text }))).toBe(expected);
  });

  test("is found in each of many targets behind one guard", () => {
    const target = (n) => `t${n}:\n\t@test -n "$(KEY)" || exit 1\n\t@[ -z "$(CI)" ] && exit 1; ${RUN} -t t${n}\n`;
    expect(runsOf({ "evals/Makefile": Array.from({ length: 40 }, (_, n) => target(n)).join("") })).toHaveLength(40);
  });

  test("takes variables from an included file", () => {
    const files = {
      "evals/vars.mk": "EVAL = uvx coder-eval",
      "evals/Makefile": "include vars.mk\nx:\n\t$(EVAL) run tasks",
    };
    expect(launches(runsOf(files))).toBe("none as-written");
  });
});

describe("a launch in a justfile", () => {
  test.each([
    [`# ${RUN} -T pi\n[group: 'ci']\n@night:\n    -${RUN} \\\n      -T codex\n`, "night codex"],
    [`one agent="pi" *more:\n\t${RUN} -T {{agent}} {{ more }}\nall: (one "codex")`, "night codex, night pi"],
    [
      `a := env("A", "pi") # usual\nf := if a == "codex" { "-T codex" } else { "" }\nx:\n  ${RUN} {{f}}`,
      "night as-written, night codex",
    ],
    [
      "e := justfile_directory() / 'experiments' / 'smoke' + '.yaml'\nx:\n  coder-eval run `find tasks` -e {{e}}",
      "smoke as-written",
    ],
    [`x:\n  #!/usr/bin/env bash\n  for a in codex pi; do\n\n    ${RUN} -T $a\n  done`, "night codex, night pi"],
    [`set export\nA := "pi"\nx:\n  ${RUN} -T $A`, "night pi"],
    [`export A := "pi"\nx $B="codex":\n  ${RUN} -T $A\n  ${RUN} -T $B`, "night codex, night pi"],
  ])("is read from %j", (text, expected) => {
    expect(launches(runsOf({ "evals/justfile": text }))).toBe(expected);
  });

  test.each([`set working-directory := "evals"\nx:\n  ${RUN}`, `[working-directory: 'evals']\nx:\n  ${RUN}`])(
    "starts in the folder of %j",
    (text) => {
      expect(runsOf({ Justfile: text })).toEqual([NIGHT]);
    },
  );
});

test("a launch in package.json is followed from one script to another", () => {
  const scripts = {
    eval: `uvx coder-eval@0.11.2 run tasks -e experiments/night.yaml`,
    pi: "npm run -s eval -- --type pi",
    n: 1,
  };
  expect(runsOf({ "evals/package.json": JSON.stringify({ scripts }) })).toEqual([
    { ...NIGHT, harnesses: ["as-written", "pi"] },
  ]);
});
