import { lookUp } from "../base/collections.ts";
import type { Database } from "../base/database.ts";
import type { Release } from "../base/release.ts";
import { withArticle } from "../base/words.ts";
import { agent, untypedAgent } from "./fields/agent.ts";
import { factsAt, withDifferences } from "./learned/facts.ts";
import type { Learned } from "./learned/learned.ts";
import { rebuiltModels } from "./learned/rebuild.ts";
import { type CustomHarness, Matrix, runsAgent } from "./matrix/matrix.ts";
import { BUILT_IN_MODELS, type Models, type Vocabulary } from "./models.ts";
import type { Problem } from "./problem.ts";
import { branchesAt, type ModelShape, type Type } from "./schema/shapes.ts";
import { type SchemaContext, validate } from "./schema/validate.ts";
import type { Setting } from "./setting.ts";

/** The variables that paths may name. */
export interface Environment {
  readonly variables: ReadonlyMap<string, string>;
  /** True for a real process environment. Otherwise an unlisted variable is unknown, not unset. */
  readonly isComplete: boolean;
}

/** What a project runs. */
export interface Installation {
  /** Names it among the arguments of a query. */
  readonly id: string;
  /** The release of ours that it is, or that it comes after. */
  readonly release: Release;
  /** Its own version, where that is not one of ours. */
  readonly newerVersion?: string;
  readonly learned?: Learned;
  readonly customHarnesses: ReadonlyMap<string, CustomHarness>;
}

/** One release of coder-eval as a project has it installed: with its plugins, its files and its variables. */
export class Framework implements SchemaContext, Vocabulary {
  readonly id: string;
  readonly release: Release;
  readonly newerVersion: string | undefined;
  readonly learned: Learned | undefined;
  readonly hasUnknownFields: boolean;
  readonly models: Models;
  readonly matrix: Matrix;
  /** The harnesses that are declared or learned. */
  readonly pluginTypes = new Map<string, ModelShape>();

  constructor(
    { id, release, newerVersion, learned, customHarnesses }: Installation,
    readonly reader: Database,
    readonly environment: Environment,
  ) {
    this.id = id;
    this.release = release;
    this.newerVersion = newerVersion;
    this.learned = learned;
    this.hasUnknownFields = newerVersion !== undefined && !learned;
    this.models = learned
      ? rebuiltModels(withDifferences(factsAt(learned.base), learned.fields), release)
      : BUILT_IN_MODELS;
    this.matrix = new Matrix(release, customHarnesses);
    for (const [name, custom] of customHarnesses) {
      if (lookUp(agent.branches, name) && !custom.extends) continue;
      // A plugin brings its own config class, so it may have keys that we cannot know.
      const base = lookUp(this.models.agent.branches, custom.extends ?? "") ?? this.models.agent.untagged;
      this.pluginTypes.set(name, { ...(base ?? untypedAgent), name: `${withArticle(name)} agent`, extraKeys: "kept" });
    }
    for (const [name, model] of learned ? branchesAt(this.models.agent, release) : [])
      if (!this.matrix.agents.includes(name) && runsAgent(name)) this.pluginTypes.set(name, model);
  }

  validate<T>(input: Setting, shape: Type<T>): Setting<T> {
    return validate(input, shape, this);
  }

  /** Whether the release that really runs may take what we find fault with. */
  mayAccept({ kind, shownBy }: Problem): boolean {
    if (shownBy === "converted") return true;
    if (this.newerVersion === undefined || (this.learned && shownBy === "fields")) return false;
    return kind !== "yaml-syntax" && kind !== "duplicate-key" && kind !== "missing-path";
  }
}
