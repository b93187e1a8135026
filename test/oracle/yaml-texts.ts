import fc from "fast-check";

/** Short pieces of realistic YAML, which between them use all of the syntax. */
export const SAMPLES_OF_YAML = [
  "task_id: a-b\ndescription: Two words # note\ntags: [smoke, 'mode:build']\n",
  'success_criteria:\n  - type: run_command\n    command: "grep -q \\"a\\" b\\n"\n    weight: 1.5\n  - type: x\n',
  "pre_run:\n- command: echo 'a: b'\n  timeout: 30\n\n# comment\npost_run: []\n",
  "initial_prompt: |\n  One\n\n    Two # not a comment\n  Three\nskip: no\n",
  "a: >-\n  One\n  two\n\n  three\n    deep\n  four\n\nb: |+\n  kept\n\n\nc: 1\n",
  "list:\n  - |2-\n      deep\n    flat\n  - >+ # note\n    text\n\n  - |\n  - x\n",
  "prompt: One line\n  and another\n\n  and a third\nnext: 1\n",
  "a: 'It''s\n  folded\n\n  twice'\nb: \"tab\\t\\u00e9\\x41 \\\n  joined\\ \n  end\"\n",
  "agent: {type: codex, args: [cat, -], env: {A: 1, 'B': ~}}\n",
  'rows: [\n  {id: a, text: "x, y"}, # first\n  {"id":"b", n: [1,2]},\n  c: d,\n]\n',
  "base: &base\n  x: 1\n  y: &y [a]\nother:\n  <<: *base\n  x: 2\n  z: *y\n",
  "a: &a {k: 1}\nb: &b {k: 2, l: 3}\nc: {!!merge <<: [*a, *b]}\nd:\n  - &e f\n  - *e : g\n",
  "%YAML 1.1\n---\na: !!str 1\nb: !!int '2'\nc: !!map {d: !!seq [! 3]}\n...\n",
  "%TAG !y! tag:yaml.org,2002:\n--- !y!map\na: !y!float 1\nb: !<tag:yaml.org,2002:str> 2\n",
  "--- # start\n? key\n: value\n? other\nnested:\n  - - a\n    - b\n  - ? c\n    : d\n",
  "a: [010, 0x1F, 0b11, 1_000, 1:30, -1.5, 1.0e+3, 1e3, .inf, -.5, 0o7]\nb: 2024-01-02\nc: 2024-1-2 3:04:05.6 -7\n",
  "a: !!binary aGk=\nb: !!omap [c: 1, d: 2]\ne: !!null\nf: !!timestamp 2024-01-02\ng: !!bool Yes\n",
  "on: yes\n2: Off\n~: null\n'q': \"\"\nurl: http://a.b/c?d=e#f\nempty:\n",
  "sandbox:\n  docker:\n    extra_mounts:\n      - ~/.uip:/root/.uip:ro\n    image: a:1\n  driver: docker",
  "- a\n-\n  b: c\n- 'd': e\n  f:\n  - g\n- [h, {i}]\n",
];

// biome-ignore format: a table
const INSERTIONS = [
  ..." \n\t:-?#,[]{}'\"\\|>&*!%@`=.~+0a9é😀", " ", "  ", "\n", "\n\n", "\n ", "\n  ", "\n    ", "\r", "\r\n", ": ", "- ", "? ", " #", ":\n",
  "---\n", "\n---", "\n...\n", "--- ", "&x ", "*x", "*a ", "<<: ", "! ", "!!str ", "!!int ", "!!float ", "!x ", "|\n", ">\n", "|1", "''", '""',
  "[]", "{}", "k: v", "%YAML 1.2\n", "\\n", "\\u00", "\x85", "\u2028", "\u2029", "\ufeff", "\xa0", "\x07",
];

const place = fc.nat(9999);
const at = (text, fraction) => Math.floor((fraction / 9999) * text.length);
const onLine = (edit) => (fraction) => (text) => {
  const lines = text.split("\n");
  const index = fraction % lines.length;
  return lines.toSpliced(index, 1, ...edit(lines[index])).join("\n");
};

const insertion = fc.tuple(place, fc.constantFrom(...INSERTIONS), fc.constantFrom(0, 0, 0, 1)).map(
  ([where, piece, cut]) =>
    (text) =>
      [...text].toSpliced(at(text, where), cut, piece).join(""),
);

const edit = fc.oneof(
  { weight: 12, arbitrary: insertion },
  {
    weight: 4,
    arbitrary: fc.tuple(place, fc.constantFrom(1, 1, 1, 2, 3, 8, 999)).map(
      ([where, length]) =>
        (text) =>
          [...text].toSpliced(at(text, where), length).join(""),
    ),
  },
  ...[
    (line) => [` ${line}`],
    (line) => [`  ${line}`],
    (line) => [line.replace(/^ /, "")],
    (line) => [line.trimStart()],
    (line) => [`${line} `],
    (line) => [line, "   "],
    (line) => [line, line],
    () => [],
  ].map((change) => ({ weight: 1, arbitrary: place.map(onLine(change)) })),
  {
    weight: 3,
    arbitrary: fc.constantFrom(
      (text) => text.replace(/\r?\n/g, "\r\n"),
      (text) => `\ufeff${text}`,
    ),
  },
);

/** A sample after a few slips of the keyboard. */
export const mutatedYaml = fc
  .tuple(fc.constantFrom(...SAMPLES_OF_YAML), fc.array(edit, { minLength: 1, maxLength: 3 }))
  .map(([text, edits]) => edits.reduce((changed, apply) => apply(changed), text));
