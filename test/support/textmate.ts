import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { REPOSITORY } from "./command.ts";

export function grammarsIn(folder) {
  return readdirSync(folder)
    .filter((name) => name.endsWith(".tmLanguage.json"))
    .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
}

export const ourGrammars = () => grammarsIn(join(REPOSITORY, "grammars"));

/** Gives a function from a YAML text to its tokens. */
export async function tokenizer(hosts, injections) {
  await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async (scope) => [...hosts, ...injections].find(({ scopeName }) => scopeName === scope),
    getInjections: (scope) => (scope === "source.yaml" ? injections.map(({ scopeName }) => scopeName) : []),
  });
  const grammar = await registry.loadGrammar("source.yaml");
  return (text) => {
    let state = textmate.INITIAL;
    return text.split(/\r?\n/).flatMap((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      state = ruleStack;
      return tokens.map(({ startIndex, endIndex, scopes }) => ({ text: line.slice(startIndex, endIndex), scopes }));
    });
  };
}
