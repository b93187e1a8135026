import fc from "fast-check";
import { test } from "vitest";
import { matchesEveryText } from "../../server/src/syntax/regex/empty-match.ts";
import { parseRegex } from "../../server/src/syntax/regex/parse.ts";
import { parseTemplate, substitute } from "../../server/src/syntax/regex/substitute.ts";
import { RegexError } from "../../server/src/syntax/regex/tree.ts";
import { expectAgreement, joined, oneOf, sample } from "./against-python.ts";

const fragment = fc.oneof(
  oneOf("a b z A 0 1 2 7 8 _ é 😀 - , : < > = ! # P i x ^ $ . | | * + ? { } [ [ ] ] ( ( ) ) ) \\ \\"),
  oneOf("(?: (?= (?! (?<= (?<! (?> (?# (?P<n> (?P<m> (?P<1> (?P=n) (?<n> (?(1) (?(2) (?(n) (?(0) (?(-1) (? (?P"),
  oneOf("(?i) (?x) (?s) (?a) (?u) (?L) (?t) (?au) (?i: (?x: (?-x: (?i-i: (?-a: (?a: (?u: (?-i) (?i-: (?-: (a) (b|cd)"),
  oneOf("{2} {,} {2,} {,3} {3,2} {0} {} {4294967294} {4294967295} {1,4294967295} *? ++ [^ a-z z-a [] [^]"),
  oneOf(
    String.raw`\1 \2 \10 \0 \08 \101 \400 \8 \b \B \A \Z \z \d \W \s \p \e \n \x4 \x41 \u00e9 \U0001F600 \U00110000`,
  ),
  fc.constantFrom(" ", "\n", "\\N{DIGIT ONE}", "\\N", "\\N{}"),
);

const quantifier = fc.oneof(
  { arbitrary: fc.constant(""), weight: 2 },
  oneOf("* + ? *? +? ?? {2} {0,2} {1,2}? {2,} {0} *+ ++ ?+"),
);
const character = oneOf(
  String.raw`a a b b c A é É k s ß İ . \n \d \w \W \s \S [ab] [^a] [a-z] [^A-Z] [\d\s] [^\W_] \1 \2`,
);
const { pattern } = fc.letrec((tie) => ({
  pattern: fc.array(joined(tie("piece"), 3), { minLength: 1, maxLength: 2 }).map((branches) => branches.join("|")),
  piece: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: fc.tuple(character, quantifier).map((parts) => parts.join("")), weight: 5 },
    oneOf(String.raw`^ $ \b \B \A \Z`),
    {
      arbitrary: fc
        .tuple(oneOf("( ( ( (?: (?: (?= (?! (?<= (?<! (?> (?i: (?s: (?a: (?(1)"), tie("pattern"), quantifier)
        .map(([opener, body, repeat]) => `${opener}${body})${repeat}`),
      weight: 3,
    },
  ),
}));

function ourSubstitution(source, flags, replacement, text) {
  const regex = parseRegex(source, flags);
  if (regex instanceof RegexError) return undefined;
  const template = parseTemplate(replacement, regex);
  return template instanceof RegexError ? undefined : substitute(regex, template, text);
}

const SUBSTITUTE = `import re
def answer(pattern, flags, replacement, text): return re.sub(pattern, replacement, text, flags=flags)`;

test("the parser accepts what re.compile accepts, and counts the same groups", () => {
  const flags = fc.constantFrom(
    0,
    0,
    0,
    0,
    0,
    0,
    0,
    0,
    1,
    2,
    4,
    16,
    32,
    64,
    64,
    256,
    288,
    512,
    -1,
    -512,
    2 ** 31,
    2 ** 32,
  );
  const spliced = fc
    .tuple(pattern, fc.nat(), fragment)
    .map(([text, at, extra]) => [...text].toSpliced(at % (text.length + 1), 0, extra).join(""));
  const cases = [
    ...sample(fc.tuple(joined(fragment, 6), flags), 60_000),
    ...sample(fc.tuple(spliced, fc.constantFrom(0, 64)), 15_000),
  ];
  const script = "import re\ndef answer(pattern, flags): return re.compile(pattern, flags).groups";
  // We do not know which character a name stands for, so a range that holds one passes.
  const hasNamedRange = ({ input: [source], python }) => python === undefined && /-\\N|ONE\}-/.test(source);
  expectAgreement(script, cases, (source, bits) => parseRegex(source, bits).groupCount, hasNamedRange);
});

test("substitute finds the matches that re.sub finds", () => {
  const text = joined(fc.constantFrom(..."aaabbbcAB1_ \néÉ😀KſİıßKS"), 7);
  const cases = fc.tuple(pattern, fc.constantFrom(0, 0, 2, 8, 16, 258), oneOf("<\\g<0>> <\\g<0>> <\\1>"), text);
  expectAgreement(SUBSTITUTE, sample(cases, 20_000), ourSubstitution);
});

test("a replacement is read as re.sub reads it", () => {
  const piece = oneOf(String.raw`\ \ \ \g< \g<n> \g<1> \g<01> \g<3> g < > n m 0 1 2 3 7 8 a b x u N - + _ é 😀 \\`);
  const cases = sample(joined(piece, 5), 10_000).map((replacement) => ["(?P<n>a)(b)?", 0, replacement, "ab a"]);
  expectAgreement(SUBSTITUTE, cases, ourSubstitution);
});

test("a pattern that is said to match every text is found in each", () => {
  const script = `import re
def answer(pattern):
    return all(re.search(pattern, text) for text in ["", "a", "ab", "ba\\n", "\\nc1 ", "bbb", "!"])`;
  const isEverywhere = (source) => parseRegex(source).branches?.some(matchesEveryText);
  const cases = sample(pattern, 20_000).map((source) => [source]);
  // A few texts cannot prove the converse.
  expectAgreement(script, cases, isEverywhere, ({ python, ours }) => python === true && ours === false);
});
