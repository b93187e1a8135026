import { readFileSync } from "node:fs";

/** The methods that we iterate over from outside. Each now gives an array of what was yielded. */
const ENTRY_POINTS = { lexer: ["Lexer", ["lex"]], parser: ["Parser", ["next", "end"]] };

/**
 * An esbuild plugin. `yaml`'s lexer and parser pass each token up through a chain of generators so that they can stream,
 * which we never do. Compiled as plain methods they take half the time. test/yaml/bundled.test.ts compares the two forms.
 */
export const yamlWithoutGenerators = {
  name: "yaml-without-generators",
  setup(build) {
    build.onLoad(
      { filter: /[\\/]yaml[\\/](?:browser[\\/]dist[\\/]parse[\\/](?:lexer|parser)\.js|tokens\.ts)$/ },
      ({ path }) => {
        const plain = readFileSync(path, "utf8")
          .replace(/^( +(?:private )?)\*(?=\w+\()/gm, "$1")
          .replaceAll("yield* ", "")
          .replace(/^( +)yield /gm, "$1this.yielded = ");
        // tokens.ts holds our subclass of the lexer, which has to be compiled alike.
        if (path.endsWith(".ts")) return { contents: plain, loader: "ts" };
        return { contents: plain + collectors(...ENTRY_POINTS[/(\w+)\.js$/.exec(path)[1]]) };
      },
    );
  },
};

function collectors(className, methods) {
  const collecting = (method) => `{
    const inner = ${className}.prototype.${method};
    ${className}.prototype.${method} = function (input) { this.collected = []; inner.call(this, input); return this.collected; };
  }`;
  return `
    Object.defineProperty(${className}.prototype, "yielded", { set(value) { this.collected.push(value); } });
    ${methods.map(collecting).join("\n")}`;
}
