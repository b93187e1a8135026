// What stands between `${{` and `}}` in a GitHub workflow.
import { scalarText } from "../../../base/plain-data.ts";
import type { Shell } from "../flow/shell.ts";
import { bounded, splitOutside, unknown } from "../flow/text.ts";

/** The value of a name such as `matrix.agent`. */
export type Context = (name: string) => string;

export class Expressions {
  constructor(
    private readonly walk: Shell["walk"],
    private readonly context: Context,
  ) {}

  /** A text with each expression filled in. */
  fill(written: unknown): string {
    return bounded(
      scalarText(written).replace(/\$\{\{(.*?)\}\}/gs, (_, expression: string) => this.evaluate(expression)),
    );
  }

  /** The `if` of a job or a step. */
  allows(condition: unknown): boolean {
    return this.isTrue(this.evaluate(scalarText(condition ?? true).replace(/^\s*\$\{\{|\}\}\s*$/g, "")));
  }

  private evaluate(expression: string): string {
    const text = expression.trim();
    for (const operator of ["||", "&&", "==", "!="]) {
      const [first = "", ...others] = splitOutside(text, operator, "'");
      if (others.length === 0) continue;
      const [left, right] = [this.evaluate(first), () => this.evaluate(others.join(operator))];
      if (operator === "||") return left === "false" ? right() : this.walk.orElse(left, right());
      if (operator === "&&") return this.isTrue(left) ? right() : "false";
      return String(this.walk.equals(left, right()) === (operator === "=="));
    }
    if (text.startsWith("!")) return String(!this.isTrue(this.evaluate(text.slice(1))));
    if (text.startsWith("(")) return this.evaluate(text.slice(1, -1));
    if (text.startsWith("'")) return text.slice(1, -1);
    if (text.startsWith("format(")) {
      const [format = "", ...args] = splitOutside(text.slice("format(".length, -1), ",", "'").map((each) =>
        this.evaluate(each),
      );
      return format.replace(/\{(\d+)\}/g, (_, index: string) => args[Number(index)] ?? "");
    }
    if (/^(?:true|false|\d+)$/.test(text)) return text;
    return /^[\w.-]+$/.test(text) ? this.context(text) : unknown(text);
  }

  private isTrue(value: string): boolean {
    return this.walk.withFacts(value) !== "false" && !this.walk.equals(value, "");
  }
}
