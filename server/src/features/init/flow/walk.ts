// A script is read many times over, each time with other answers to what its text does not settle: which branch an `if`
// takes, or which option an input has. So the readers of shell, make and the rest deal with one value at a time.
import { isKnown, isWhollyUnknown, knownPart, UNKNOWN_PART, unknown, unshielded } from "./text.ts";

const MAX_STEPS_OF_A_WALK = 20_000;
const MAX_STEPS_OF_A_FILE = 500_000;
const START = "start";

/** Thrown where a script fails, since nothing after that is launched. */
export const FAILED = Symbol("failed");

/** One reading of a script, from top to bottom. */
export class Walk<Found> {
  readonly found: Found[] = [];
  /** Each question that came up, with the number of its answers. */
  readonly questions = new Map<string, number>();
  /** How often an answer was used. */
  doubts = 0;
  steps = 0;
  /** The values that unknowns have turned out to have, or not to have. */
  private readonly facts = new Map<string, string>();
  private readonly ruledOut = new Set<string>();
  private readonly defaults = new Map<string, string>();

  /** A question that is not among `answers` gets its first. */
  constructor(readonly answers: ReadonlyMap<string, number>) {}

  /** Called for each piece of work, so that no loop or recursion is endless. */
  step(size = 1): void {
    this.steps += size;
    if (this.steps > MAX_STEPS_OF_A_WALK) throw new RangeError("The script is too long.");
  }

  choose<T>(question: string, options: readonly T[]): T | undefined {
    this.doubts++;
    this.questions.set(question, options.length);
    return options[this.answers.get(question) ?? 0];
  }

  /** The target, recipe or job at which a file is started. Each is searched by itself. */
  chooseStart<T>(options: readonly T[]): T | undefined {
    return this.choose(START, options);
  }

  maybe(question: string): boolean {
    return this.choose(question, [true, false]) === true;
  }

  /** A value that the caller may set. Tests on it go either way, and where none has told more, it is the default. */
  withDefault(name: string, value: string): string {
    // Several words would have to be split, which an unknown cannot be.
    if (/[\s"'$`]/.test(value)) return value;
    this.defaults.set(unknown(name), value);
    return value ? this.notBlank(unknown(name)) : unknown(name);
  }

  notBlank(value: string): string {
    this.ruledOut.add(`${value}=`);
    return value;
  }

  /** `value`, or `fallback` in place of a blank one. */
  orElse(value: string, fallback: string): string {
    const text = this.withFacts(value);
    if (text === "") return fallback;
    const isFilled = !isWhollyUnknown(text) || this.ruledOut.has(`${text}=`) || fallback === "";
    return isFilled ? text : this.withDefault(`${text} or ${fallback}`, fallback);
  }

  equals(left: string, right: string): boolean {
    const [first, second] = [this.withFacts(left), this.withFacts(right)];
    const [open, other] = isKnown(first) ? [second, first] : [first, second];
    const question = `${open}=${other}`;
    if (isKnown(open) || open === other) return open === other;
    if (this.ruledOut.has(question) || (other === "" && knownPart(open) !== "")) return false;
    const isEqual = this.maybe(question);
    if (!isEqual) this.ruledOut.add(question);
    else if (isKnown(other)) this.facts.set(open, other);
    return isEqual;
  }

  withFacts(text: string): string {
    return text.replace(UNKNOWN_PART, (part) => this.facts.get(part) ?? part);
  }

  /** The likeliest text, for where it is used. */
  settled(text: string, seen: readonly string[] = []): string {
    const filled = this.withFacts(text).replace(UNKNOWN_PART, (part) => {
      const value = this.defaults.get(part);
      const applies = value !== undefined && !this.ruledOut.has(`${part}=${value}`) && !seen.includes(part);
      return applies ? this.settled(value, [...seen, part]) : part;
    });
    return unshielded(filled);
  }
}

/**
 * All that `read` finds under any answers. Trying every combination would never end on a real workflow, so one answer is
 * changed at a time, and the search goes on only from a walk that found something new or met a new question.
 */
export function explore<Found>(
  read: (walk: Walk<Found>) => void,
  keyOf: (found: Found) => string,
): { found: Found[]; isComplete: boolean } {
  const found = new Map<string, Found>();
  const asked = new Set<string>();
  const queue: ReadonlyMap<string, number>[] = [new Map()];
  let [steps, isComplete] = [0, true];
  for (const answers of queue) {
    const walk = new Walk<Found>(answers);
    try {
      read(walk);
    } catch (stop) {
      if (stop instanceof RangeError) isComplete = false;
      else if (stop !== FAILED) throw stop;
    }
    const before = found.size;
    for (const each of walk.found) if (!found.has(keyOf(each))) found.set(keyOf(each), each);
    for (const [question, count] of walk.questions) {
      const key = question === START ? START : `${answers.get(START) ?? 0} ${question}`;
      if (asked.has(key) && (found.size === before || question === START)) continue;
      asked.add(key);
      for (let answer = 0; answer < count; answer++)
        if (answer !== (answers.get(question) ?? 0) && ++steps < MAX_STEPS_OF_A_FILE)
          queue.push(new Map(answers).set(question, answer));
    }
    steps += walk.steps;
    if (steps > MAX_STEPS_OF_A_FILE) return { found: [...found.values()], isComplete: false };
  }
  return { found: [...found.values()], isComplete };
}
