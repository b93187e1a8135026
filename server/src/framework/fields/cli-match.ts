import { parseFloatText, splitWords } from "../../base/python.ts";
import { listOf, quoted } from "../../base/words.ts";
import { parseRegex } from "../../syntax/regex/parse.ts";
import { RegexError } from "../../syntax/regex/tree.ts";
import type { Checker } from "../schema/checker.ts";
import { defaulted, dictionary, list, model, optional, type ValuesOf, withShortForm } from "../schema/describe.ts";
import { boolean, text, textOfLength } from "../schema/scalars.ts";
import { Setting } from "../setting.ts";
import { regexFlags, texts } from "./common.ts";

// How a call of a recorded tool is matched: shared by cli_called and by the responses of record_cli.

const PREDICATES = ["equals", "contains", "matches_regex", "any_of", "absent", "present"] as const;

const flagPredicate = model(
  "a flag predicate",
  {
    equals: optional(text, "The flag's value is exactly this."),
    contains: optional(text, "The flag's value holds this text."),
    matches_regex: optional(text, "A Python regex that is found in the flag's value.", { role: "regex" }),
    any_of: optional(list(text, 1), "The flag's value is one of these."),
    absent: defaulted(boolean, false, "The flag is not given."),
    present: defaulted(boolean, false, "The flag is given, with any value or none."),
    aliases: defaulted(texts, [], "Other names of the flag, without dashes."),
    flags: regexFlags,
  },
  {
    check(predicate, checker) {
      if (predicate.value === undefined) return;
      const { matches_regex: pattern, flags } = predicate.value;
      if (PREDICATES.filter((key) => predicate.get(key).isSet && predicate.get(key).value !== false).length !== 1) {
        checker.conflict(predicate, `A flag takes exactly one of ${listOf(PREDICATES, "or")}.`);
      }
      if (flags !== 0 && pattern === null)
        checker.conflict(predicate.get("flags"), "flags goes only with matches_regex.");
      const regex = pattern !== null && checker.during({ since: "0.12.1" }) && parseRegex(pattern, flags);
      if (regex instanceof RegexError)
        checker.invalid(predicate.get("matches_regex"), `This is not a Python regex: ${regex.message}.`);
    },
  },
);

const flag = withShortForm(flagPredicate, text, (value) => new Setting(value.origin, new Map([["equals", value]])));

const VERB_DOC = "The words that the call's arguments start with, after the program's name.";

export const matchFields = {
  verb: [
    optional(textOfLength({ minLength: 1 }), VERB_DOC, { until: "0.9.6" }),
    optional(text, VERB_DOC, { since: "0.10.1" }),
  ],
  verb_any_of: optional(texts, "Several verbs, any of which matches.", { since: "0.10.1" }),
  positional: optional(texts, "The arguments that follow the verb, in order."),
  flags: optional(dictionary(flag), "Conditions on flags, by name without dashes. A text means `equals`."),
  value_flags: defaulted(texts, ["output"], "Flags that take the next argument as their value."),
  ignore_flags: defaulted(texts, [], "Flags that are dropped before matching."),
};

export type CliMatch = ValuesOf<typeof matchFields>;

/** Each word is followed by one space, so a verb covers those that start with it. */
export function verbsOf({ verb, verb_any_of }: CliMatch): string[] {
  return (verb === null ? (verb_any_of ?? []) : [verb]).map((written) => `${splitWords(written).join(" ")} `);
}

export function matchesAnyCall({ verb, verb_any_of, positional, flags }: CliMatch): boolean {
  return verb === null && !verb_any_of && !positional?.length && Object.keys(flags ?? {}).length === 0;
}

export function checkMatch(match: Setting<CliMatch>, checker: Checker): void {
  if (!match.value) return;
  checkVerbs(match, verbsOf(match.value), checker);
  if (match.value.positional?.length === 0 && checker.during({ since: "0.10.1" })) {
    checker.invalid(match.get("positional"), "positional cannot be an empty list. Leave it out.");
  }
  const owners = new Map<string, string>();
  for (const [key, predicate] of match.get("flags").entries()) {
    const aliases = predicate.get("aliases").value ?? [];
    const taken =
      [key, ...aliases].find((name) => (owners.get(name) ?? key) !== key) ?? aliases.find((name) => name === key);
    const ignored = [key, ...aliases].find((name) => match.value?.ignore_flags.includes(name));
    if (taken !== undefined) checker.conflict(predicate, `The flag name ${quoted(taken)} is used twice.`);
    else if (ignored !== undefined) {
      checker.conflict(
        predicate,
        `ignore_flags drops ${quoted(ignored)} before it can match. Set ignore_flags without it.`,
        match.get("ignore_flags"),
      );
    }
    for (const name of [key, ...aliases]) owners.set(name, key);
  }
}

function checkVerbs(match: Setting<CliMatch>, verbs: readonly string[], checker: Checker): void {
  const [verb, anyOf] = [match.get("verb"), match.get("verb_any_of")];
  checker.atMostOne(verb, anyOf);
  const at = verb.isSet ? verb : anyOf;
  const flagLike = verbs
    .flatMap(splitWords)
    .find((word) => /^-./s.test(word) && parseFloatText(word.replace(/^-+/, "")) === undefined);
  if (anyOf.value?.length === 0 || verbs.includes(" ")) checker.invalid(at, `${at.name} cannot be blank.`);
  else if (flagLike && checker.during({ since: "0.12.1" }))
    checker.invalid(at, `A verb cannot hold the flag ${quoted(flagLike)}. Put it under flags.`);
  else if (verbs.toSorted().some((verb, index, sorted) => sorted[index + 1]?.startsWith(verb))) {
    checker.invalid(at, "One verb of verb_any_of starts with another, which already covers it.");
  }
}
