import type { Row } from "../framework/dataset.ts";
import type { Criterion } from "../framework/fields/criteria.ts";
import type { Framework } from "../framework/framework.ts";
import type { Plan } from "../framework/plan.ts";
import type { Refusal } from "../framework/problem.ts";
import type { Setting } from "../framework/setting.ts";
import type { UnmatchedGlob } from "../project/files/unmatched-globs.ts";
import type { IgnoreComment } from "../project/ignore-comments.ts";
import type { Project } from "../project/project.ts";
import type { ExperimentSubject, Subject, TaskSubject } from "../project/subject.ts";
import type { CommandInput } from "./inputs/commands.ts";
import type { RegexInput } from "./inputs/regexes.ts";
import type { TaskSummary } from "./inputs/summary.ts";

/** What a rule can ask to be called with, once for each distinct input of a file. */
export interface FileScopes {
  file: Subject;
  task: TaskSubject;
  experiment: ExperimentSubject;
  refusal: RefusalInput;
  criterion: CriterionInput;
  regex: RegexInput;
  command: CommandInput;
  plan: HarnessPlan;
}

/** What a rule can ask to be called with once every file has been read. */
export interface SuiteScopes {
  suite: SuiteInput;
  ignore: IgnoreInput;
}

export interface RefusalInput {
  readonly refusal: Refusal;
  /** Unset for what is wrong with the file alone. */
  readonly plan?: Plan;
  /** With no pin: the newest older release that accepts this. */
  acceptedBy(): string | undefined;
}

export interface CriterionInput {
  readonly criterion: Setting<Criterion>;
  readonly row?: Row;
  readonly task: TaskSubject;
}

export interface HarnessPlan extends Plan {
  readonly harness: string;
}

/** One suite. A report in a task that is not being checked is dropped, so a rule need not know which are. */
export interface SuiteInput {
  /** Its tasks that will run under the flags, in the order of their paths. To ask makes the lint of one file check all the others. */
  allTasks(): readonly TaskSummary[];
  /** A part of `allTasks` that is quick to find: those that are being checked, and those that may share an id with them. */
  namesakes(): readonly TaskSummary[];
  /** Empty unless the config, or the whole folder that holds it, is being checked. */
  readonly unmatchedGlobs: readonly UnmatchedGlob[];
  /** Unset unless its config is being checked, in the same sense. */
  readonly project: Project | undefined;
  /** That of its first file. */
  readonly framework: Framework;
}

export interface IgnoreInput {
  readonly comment: IgnoreComment;
  readonly knownRules: readonly string[];
  /** The rules that it names and that certainly report nothing there. */
  readonly unused: readonly string[];
}
