import { NEWEST_RELEASE, type Release } from "../base/release.ts";
import { type Agent, agent } from "./fields/agent.ts";
import { type Criterion, criterion } from "./fields/criteria.ts";
import { type Experiment, experiment } from "./fields/experiment.ts";
import { type Task, task } from "./fields/task.ts";
import type { Source } from "./origin.ts";
import type { ModelShape, Type, UnionShape } from "./schema/shapes.ts";

/** The shapes that all others are reached from. Take them from a `Framework`, which may have learned others than ours. */
export interface Models {
  readonly task: Type<Task, ModelShape>;
  readonly experiment: Type<Experiment, ModelShape>;
  readonly agent: Type<Agent, UnionShape>;
  readonly criterion: Type<Criterion, UnionShape>;
}

export const BUILT_IN_MODELS: Models = { task, experiment, agent, criterion };

/** The keys that files may have. A `Framework` is one. */
export interface Vocabulary {
  readonly release: Release;
  /** The version whose keys they are, if that is a later one. */
  readonly newerVersion?: string;
  readonly models: Models;
}

export const NEWEST_VOCABULARY: Vocabulary = { release: NEWEST_RELEASE, models: BUILT_IN_MODELS };

export function modelOfFile({ kind }: Source, { models }: Vocabulary): ModelShape | undefined {
  return kind === "task" || kind === "experiment" ? models[kind] : undefined;
}
