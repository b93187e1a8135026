import { absolutePath, dirname } from "../base/absolute-path.ts";
import { isDefined } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import type { FileReader } from "../base/file-reader.ts";
import { RecordingReader } from "../base/recording-reader.ts";
import { matchRelease, NEWEST_RELEASE, OLDEST_RELEASE, type Release } from "../base/release.ts";
import type { ResultStore } from "../base/result-store.ts";
import { spellingOnDisk } from "../base/spelling-on-disk.ts";
import type { Experiment } from "../framework/fields/experiment.ts";
import { Framework } from "../framework/framework.ts";
import { type Loaded, loadExperiment } from "../framework/load.ts";
import { cannotRead, readSource, Source } from "../framework/origin.ts";
import { CONFIG_NAME, emptyConfig, readConfig, refuseMisnamedConfig } from "./config.ts";
import { isRealFile } from "./location.ts";
import { ASSUMED_PIN, type Pin, pinsIn } from "./pin.ts";
import { Project } from "./project.ts";
import { allows } from "./version-range.ts";

/** The flags that all commands share. Paths may be relative to `cwd`. */
export interface Flags {
  readonly release?: string;
  readonly config?: string;
  readonly experiment?: string;
  readonly types?: readonly string[];
  readonly model?: string;
  readonly defines?: readonly string[];
  /** In place of the project's baseline; false for none. */
  readonly baseline?: string | false;
}

export interface WorkspaceOptions extends Flags {
  readonly cwd: string;
  /** Searches for a config or a pin stop below this folder, so that nothing personal changes a result. */
  readonly home?: string;
  /** The process environment. Only `resolve` passes it. */
  readonly environment?: Readonly<Record<string, string | undefined>>;
  readonly store?: ResultStore;
  readonly ruleIds: readonly string[];
}

/** What is known about the disk under one set of flags. Every answer is remembered until a file behind it changes. */
export class Workspace {
  readonly reader: RecordingReader;
  private readonly flagPin: Pin | undefined;

  constructor(
    private readonly files: FileReader,
    readonly options: WorkspaceOptions,
  ) {
    const joined = options.types?.find((type) => type.includes(","));
    if (joined !== undefined) {
      const flags = joined.split(",").flatMap((type) => (type.trim() ? `--type ${type.trim()}` : []));
      throw new UsageError(`--type takes one harness. Repeat the flag: ${flags.join(" ")}`);
    }
    this.reader = new RecordingReader(files);
    this.flagPin = options.release === undefined ? undefined : { ...knownRelease(options.release), source: "flag" };
  }

  absolute(path: string): string {
    const { cwd } = this.options;
    return spellingOnDisk(this.reader, absolutePath(cwd, path), cwd);
  }

  /**
   * For the thousands of reads of a search. A workspace with a store lives for one lint and stores no result of a search,
   * so there a record of them would only cost time.
   */
  get searchReader(): FileReader {
    return this.options.store ? this.files : this.reader;
  }

  /** The project of the nearest config at or above a folder. */
  projectAt(folder: string): Project {
    if (this.options.config !== undefined) return this.project(this.absolute(this.options.config));
    return this.reader.rememberLookup(`project at ${folder}`, () => {
      // A workflow that runs us is likely to bear our name.
      if (this.reader.list(folder).some(({ name }) => name === CONFIG_NAME) && !folder.endsWith("/.github/workflows"))
        return this.project(absolutePath(folder, CONFIG_NAME));
      refuseMisnamedConfig(this.reader, folder);
      const parent = this.parentOf(folder);
      return parent ? this.projectAt(parent) : this.project(undefined);
    });
  }

  projectOf(file: string): Project {
    return this.projectAt(this.folderOf(file));
  }

  /** The command line, which is no file, counts as lying in the working folder. */
  folderOf(file: string): string {
    return isRealFile(file) ? dirname(file) : this.options.cwd;
  }

  pinAt(folder: string): Pin {
    return this.flagPin ?? this.projectAt(folder).pin ?? this.declaredPin(folder);
  }

  repositoryRoot(folder: string): string | undefined {
    return this.reader.remember(`repository of ${folder}`, () => {
      if (this.reader.list(folder).some(({ name }) => name === ".git")) return folder;
      const parent = this.parentOf(folder);
      return parent && this.repositoryRoot(parent);
    });
  }

  /** The folder that holds a file's whole suite, if a config or a repository marks one. */
  suiteRoot(file: string): string | undefined {
    return this.projectOf(file).root ?? this.repositoryRoot(dirname(file));
  }

  framework(project: Project, release: Release): Framework {
    return this.reader.remember(`framework ${release} ${project.id}`, () => {
      const { variables, customHarnesses } = this.project(project.configFile);
      const { environment } = this.options;
      for (const [name, value] of Object.entries(environment ?? {}))
        if (value !== undefined) variables.set(name, value);
      return new Framework(release, this.reader, { variables, isComplete: environment !== undefined }, customHarnesses);
    });
  }

  experiment(path: string, project: Project, release: Release): Loaded<Experiment> {
    return this.reader.remember(`experiment ${path} ${release} ${project.id}`, () =>
      loadExperiment(this.experimentSource(path), this.framework(project, release)),
    );
  }

  experimentSource(path: string): Source {
    return this.reader.remember(`experiment source ${path}`, () => {
      const source = readSource(this.reader, path, "experiment");
      if (!(source instanceof Source)) throw new UsageError(cannotRead(path, source));
      return source;
    });
  }

  project(configFile: string | undefined): Project {
    return this.reader.remember(
      `project ${configFile}`,
      () =>
        new Project(configFile, configFile ? readConfig(this.reader, configFile, this.options.ruleIds) : emptyConfig()),
    );
  }

  /** Whether the flags check a project under other runs or another release than its config describes. */
  departsFromConfig(project: Project): boolean {
    const { experiment, types = [], model, defines = [], release } = this.options;
    const hasFlags = [experiment, model, release, ...types, ...defines].some(isDefined);
    return hasFlags && project.config.get("runs").isSet;
  }

  private declaredPin(folder: string): Pin {
    return this.reader.rememberLookup(`pin at ${folder}`, () => {
      const parent = this.repositoryRoot(folder) === folder ? undefined : this.parentOf(folder);
      const own = pinsIn(this.reader, folder).next().value;
      if (own && !own.isRange) return own;
      // A lock file further up may say which release of the range it is.
      const outer = parent ? this.declaredPin(parent) : ASSUMED_PIN;
      return !own || allows(own.version, outer.release) ? outer : own;
    });
  }

  private parentOf(folder: string): string | undefined {
    const parent = dirname(folder);
    return parent === folder || folder.endsWith("/") || parent === this.options.home ? undefined : parent;
  }
}

function knownRelease(version: string): Omit<Pin, "source"> {
  const match = matchRelease(version);
  if (match?.fit === "exact") return { ...match, version: match.release };
  throw new UsageError(
    `"${version}" is not a release of coder-eval that task-lint knows (${OLDEST_RELEASE} to ${NEWEST_RELEASE}).`,
  );
}
