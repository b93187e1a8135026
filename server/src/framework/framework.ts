import { lookUp } from "../base/collections.ts";
import type { Database } from "../base/database.ts";
import type { Release } from "../base/release.ts";
import { withArticle } from "../base/words.ts";
import { agent, untypedAgent } from "./fields/agent.ts";
import { type CustomHarness, Matrix } from "./matrix/matrix.ts";
import type { ModelShape, Type } from "./schema/shapes.ts";
import { type SchemaContext, validate } from "./schema/validate.ts";
import type { Setting } from "./setting.ts";

/** The variables that paths may name. */
export interface Environment {
  readonly variables: ReadonlyMap<string, string>;
  /** True for a real process environment. Otherwise an unlisted variable is unknown, not unset. */
  readonly isComplete: boolean;
}

/** One release of coder-eval as a project has it installed: with its plugins, its files and its variables. */
export class Framework implements SchemaContext {
  readonly matrix: Matrix;
  readonly pluginTypes = new Map<string, ModelShape>();

  constructor(
    readonly release: Release,
    readonly reader: Database,
    readonly environment: Environment,
    customHarnesses: ReadonlyMap<string, CustomHarness> = new Map(),
  ) {
    this.matrix = new Matrix(release, customHarnesses);
    for (const [name, custom] of customHarnesses) {
      if (lookUp(agent.branches, name) && !custom.extends) continue;
      // A plugin brings its own config class, so it may have keys that we cannot know.
      const base = lookUp(agent.branches, custom.extends ?? "") ?? untypedAgent;
      this.pluginTypes.set(name, { ...base, name: `${withArticle(name)} agent`, extraKeys: "kept" });
    }
  }

  validate<T>(input: Setting, shape: Type<T>): Setting<T> {
    return validate(input, shape, this);
  }
}
