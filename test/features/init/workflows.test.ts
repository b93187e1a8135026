import { describe, expect, test } from "vitest";
import { launches, NIGHT, runsOf, workflow } from "./suite.ts";

const RUN = "coder-eval run evals/tasks -e evals/experiments/night.yaml";
const inputs = (text) => `on: { workflow_dispatch: { inputs: { ${text} } } }`;

describe("a launch in a workflow", () => {
  test("takes its folder, system and matrix", () => {
    const job = `runs-on: [self-hosted, windows]
defaults: { run: { working-directory: evals } }
strategy: { matrix: { agent: [codex, pi], include: [{ agent: opencode }] } }
steps:
  - env: { AGENT: "\${{ matrix.agent }}" }
    run: coder-eval.exe run -e experiments/night.yaml --type "$AGENT" --model \${{ secrets.MODEL }}`;
    expect(workflow(job)).toEqual([
      { ...NIGHT, harnesses: ["codex", "pi", "opencode"], "model-from-cli": true, os: "windows" },
    ]);
  });

  test("takes the choices of an input, and the arguments of coder-eval's action", () => {
    const job = `runs-on: ubuntu-latest
steps:
  - uses: UiPath/coder_eval@v0
    with:
      working-directory: evals
      args: |
        # nightly
        -e
        experiments/night.yaml
        --type=\${{ inputs.agent }}`;
    const top = "on: { workflow_dispatch: { inputs: { agent: { type: choice, options: [codex, pi] } } } }";
    expect(workflow(job, top)).toEqual([{ ...NIGHT, harnesses: ["codex", "pi"] }]);
  });

  test("the default folder of run steps does not reach the action", () => {
    const job = `defaults: { run: { working-directory: evals } }
steps:
  - uses: UiPath/coder_eval@v0
    with: { args: --experiment=evals/experiments/night.yaml }`;
    expect(workflow(job)).toMatchObject([{ experiment: NIGHT.experiment, cwd: "." }]);
  });

  test("takes the inputs that the action had before args", () => {
    const job = `steps:
  - uses: UiPath/coder_eval@v0.10.2
    with: { tasks: evals/tasks/ui, tags: "a,b", model: m, extra-args: -e ${NIGHT.experiment} --type codex }`;
    expect(workflow(job)).toEqual([
      { ...NIGHT, tasks: ["evals/tasks/ui"], tags: ["a", "b"], harnesses: ["codex"], "model-from-cli": true, cwd: "." },
    ]);
  });

  test("keeps the values of one row of a matrix together", () => {
    const job = `runs-on: \${{ matrix.os }}
strategy:
  matrix:
    os: [ubuntu-latest, windows-latest]
    with: [{ agent: codex }, { agent: pi }]
    exclude: [{ os: windows-latest, with: { agent: pi } }]
steps:
  - run: ${RUN} --type \${{ matrix.with.agent }}`;
    expect(workflow(job)).toEqual([
      { ...NIGHT, cwd: ".", harnesses: ["codex", "pi"] },
      { ...NIGHT, cwd: ".", harnesses: ["codex"], os: "windows" },
    ]);
  });

  test("follows flags from one step to the next, except where the step fails", () => {
    const job = `steps:
  - run: echo "E=evals/experiments/night.yaml" >> "$GITHUB_ENV"
  - id: plan
    run: |
      case "\${{ inputs.agent }}" in
        claude) words=() ;;
        broken) exit 1 ;;
        *) words=(--type \${{ inputs.agent }}) ;;
      esac
      words+=(-e "$E" \${{ inputs.tasks }})
      { echo "words<<END"; printf '%s\\n' "\${words[@]}"; echo END; } >> "$GITHUB_OUTPUT"
  - uses: UiPath/coder_eval@v0
    with:
      args: \${{ steps.plan.outputs.words }}`;
    const top = inputs("agent: { type: choice, options: [claude, broken, codex] }, tasks: { required: true }");
    expect(launches(workflow(job, top))).toBe("night as-written?, night codex?");
  });

  test.each([
    ["a: { default: pi }", "-T ${{ inputs.a }}", "night pi"],
    ["a: {}", "-T ${{ github.event.inputs.a || 'pi' }}", "night pi"],
    ["a: { required: true }", "-T ${{ inputs.a }}", "night unknown"],
    ["a: { type: boolean }", "${{ inputs.a && '-T pi' || '' }}", "night as-written, night pi"],
    [
      "a: { options: [claude, pi] }",
      "${{ inputs.a != 'claude' && format('-T {0}', inputs.a) || '' }}",
      "night as-written, night pi",
    ],
    ["a: { options: [claude, pi] }", "-T ${{ inputs.a }}\n    if: always() && !(inputs.a == 'claude')", "night pi"],
  ])("takes the input %j as %j", (input, flags, expected) => {
    expect(launches(workflow(`steps:\n  - run: ${RUN} ${flags}`, inputs(input)))).toBe(expected);
  });

  test("is found where a variable names the program", () => {
    expect(launches(workflow("env: { CE: uvx coder-eval }\nsteps: [{ run: $CE run evals/tasks }]"))).toBe(
      "none as-written",
    );
  });

  test("is read in PowerShell", () => {
    const job = `runs-on: windows-latest\nenv: { A: pi }\nsteps:\n  - run: |\n      ${RUN} \`\n        --type $env:A`;
    expect(launches(workflow(job))).toBe("night pi");
  });

  test.each([
    ["make -C evals x A=${{ matrix.a }}", "evals/Makefile", "x:\n\tcoder-eval run tasks -T $(A)"],
    ["just x ${{ matrix.a }}", "justfile", "x a:\n  coder-eval run evals/tasks -T {{a}}"],
    ["env A=${{ matrix.a }} ./x.sh", "x.sh", "coder-eval run evals/tasks -T $A"],
    ["pnpm x ${{ matrix.a }}", "package.json", '{"scripts": {"x": "coder-eval run evals/tasks -T"}}'],
  ])("is followed through %s", (command, name, text) => {
    const caller = `jobs:\n  x:\n    strategy: { matrix: { a: [codex, pi] } }\n    steps:\n      - run: ${command}`;
    expect(launches(runsOf({ ".github/workflows/e.yml": caller, [name]: text }))).toBe("none codex, none pi");
  });

  test("is followed into a workflow that it calls", () => {
    const files = {
      ".github/workflows/a.yml": "jobs: { x: { uses: ./.github/workflows/b.yml, with: { agent: pi } } }",
      ".github/workflows/b.yml": `on: { workflow_call: { inputs: { agent: { required: true } } } }\njobs:\n  x:\n    steps:\n      - run: ${RUN} -T \${{ inputs.agent }}`,
    };
    expect(launches(runsOf(files))).toBe("night pi");
  });
});
