// Which files under a folder belong to the suite: what the search finds, less what git ignores and what tasks stage.
import { absolutePath, dirname, foldersAbove } from "../base/absolute-path.ts";
import { groupBy, unique } from "../base/collections.ts";
import { LIMITS } from "../base/limits.ts";
import { CONFIG_NAME } from "./config.ts";
import { isWithin } from "./globs.ts";
import { isFinishedRun, type LeftOut, PACKAGES_FOLDER, REASONS, type Reason, SAMPLE_FOLDER } from "./left-out.ts";
import { mayBeOurs } from "./recognize.ts";
import { type Candidate, ignoredNearTop, search, YAML_NAME } from "./search.ts";
import { stagedBy } from "./staged-files.ts";
import { walk } from "./walk.ts";
import type { Workspace } from "./workspace.ts";

export function isYamlFile(path: string): boolean {
  return YAML_NAME.test(path) && !path.endsWith(`/${CONFIG_NAME}`);
}

/** The suite's YAML files under a folder, sorted. Whether each is a task or an experiment shows only on reading it. */
export function yamlFilesIn(workspace: Workspace, folder: string): readonly string[] {
  return sifted(workspace, folder).files;
}

/** Those of `yamlFilesIn` that pass a test. git is asked only about these, which is quicker where few pass. */
export function yamlFilesWhere(workspace: Workspace, folder: string, passes: (file: string) => boolean): string[] {
  const candidates = search(workspace, folder).candidates.filter(({ file }) => passes(file));
  return sift(workspace, folder, candidates).files;
}

/** Why a YAML file that is named by itself is not checked. Naming it overrules git and the names of its folders. */
export function whyLeftOut(workspace: Workspace, file: string): Reason | undefined {
  const { reader } = workspace;
  const root = workspace.suiteRoot(file);
  const isRun = (folder: string): boolean =>
    !(root && isWithin(folder, root)) && isFinishedRun(reader, folder, reader.list(folder));
  const reason = workspace.projectOf(file).whyLeavesOut(file);
  if (reason) return reason;
  if (foldersAbove(file).some(isRun)) return REASONS.finishedRun;
  return stagedTestAt(workspace, dirname(file), false)(file) ? REASONS.staged : undefined;
}

/** The files under a folder that a user may expect to be checked and that are not, with the reason for each. */
export function leftOutIn(workspace: Workspace, folder: string): LeftOut[] {
  const { leftOut, passedOver } = search(workspace, folder);
  const isExpected = ({ file, around, reason }: Candidate & LeftOut): boolean =>
    around.project.claims(file) ||
    reason === REASONS.staged ||
    (reason === REASONS.samples && mayBeOurs(workspace.reader.read(file, LIMITS.yamlBytes).text ?? ""));
  const inside = passedOver
    .filter(({ file, around, reason }) => reason === REASONS.samples || around.project.mayClaimFilesIn(file))
    .flatMap((each) => filesUnder(workspace, each.file, () => true).map((file) => ({ ...each, file })));
  return [
    ...[...leftOut, ...sifted(workspace, folder).leftOut, ...inside].filter(
      (each) => isYamlFile(each.file) && isExpected(each),
    ),
    ...nestedConfigsIn(workspace, folder).map((file) => ({ file, reason: REASONS.nestedSuite })),
  ].map(({ file, reason }) => ({ file, reason }));
}

/** The folders that the search could not list, other than those that git ignores. */
export function unreadableFoldersIn(workspace: Workspace, folder: string): string[] {
  const { unreadable } = search(workspace, folder);
  const ignored = ignoredAmong(workspace, folder, unreadable);
  return unreadable.filter((each) => !ignored.has(each)).map(({ file }) => file);
}

/** Files of any kind under a folder, whatever a config includes, other than those that git ignores. */
export function filesIn(
  workspace: Workspace,
  start: string,
  isWanted: (path: string) => boolean,
  { withSamples = false } = {},
): string[] {
  const { reader } = workspace;
  const around = { project: workspace.projectAt(start), repository: workspace.repositoryRoot(start) };
  const ignoredFolders = ignoredNearTop(reader, around.repository, start);
  const enters = (folder: string): boolean =>
    isOwnFolder(workspace, folder) &&
    !ignoredFolders.has(folder) &&
    (withSamples || !SAMPLE_FOLDER.test(folder.slice(start.length)));
  const found = filesUnder(workspace, start, enters, /./).filter(isWanted);
  const candidates = found.map((file) => ({ file, around: { ...around, link: linkAbove(workspace, start, file) } }));
  const ignored = ignoredAmong(workspace, start, candidates);
  return candidates.filter((each) => !ignored.has(each)).map(({ file }) => file);
}

/** The files with a matching name, sorted, in `start` and in each folder below it that `enters` lets in. */
export function filesUnder(
  { searchReader }: Workspace,
  start: string,
  enters: (folder: string) => boolean,
  fileName = YAML_NAME,
): string[] {
  const files: string[] = [];
  walk(searchReader, start, true, {
    fileName,
    folder: (folder) => folder === start || enters(folder) || undefined,
    file: (file) => files.push(file),
  });
  return files.sort();
}

/** False for a folder of installed packages, another checkout and a finished run. */
export function isOwnFolder({ searchReader: reader }: Workspace, folder: string): boolean {
  const entries = reader.list(folder);
  return (
    !PACKAGES_FOLDER.test(folder) &&
    !entries.some(({ name }) => name === ".git") &&
    !isFinishedRun(reader, folder, entries)
  );
}

/** Whether git would ignore a file at this path, which need not exist yet. */
export function isGitIgnored(workspace: Workspace, path: string): boolean {
  const realPath = workspace.reader.realPath(path);
  const repository = workspace.repositoryRoot(dirname(realPath));
  return repository !== undefined && workspace.reader.gitIgnored(repository, [realPath]).length > 0;
}

interface Sifted {
  readonly files: string[];
  readonly leftOut: readonly (Candidate & LeftOut)[];
}

function sifted(workspace: Workspace, folder: string): Sifted {
  return workspace.reader.remember(`sifted ${folder}`, () =>
    sift(workspace, folder, search(workspace, folder).candidates),
  );
}

function sift(workspace: Workspace, start: string, candidates: readonly Candidate[]): Sifted {
  const ignored = ignoredAmong(workspace, start, candidates);
  const isStaged = ({ file, around: { project, repository } }: Candidate): boolean =>
    stagedTestAt(workspace, project.root ?? repository ?? start, true)(file);
  const reasonFor = (each: Candidate): Reason | undefined =>
    ignored.has(each) ? REASONS.gitIgnored : isStaged(each) ? REASONS.staged : undefined;
  const judged = candidates.map((each) => ({ ...each, reason: reasonFor(each) }));
  return {
    files: judged.flatMap(({ file, reason }) => (reason ? [] : file)).sort(),
    leftOut: judged.filter((each): each is Candidate & LeftOut => each.reason !== undefined),
  };
}

/** What git ignores, unless the command line or the config asks for an ignored folder by name. */
function ignoredAmong(workspace: Workspace, start: string, candidates: readonly Candidate[]): Set<Candidate> {
  const { reader } = workspace;
  const ignored = new Set<Candidate>();
  for (const [repository, own] of groupBy(candidates, ({ around }) => around.repository)) {
    if (!repository) continue;
    // git reads these files itself. Reading no byte of them here ties this result to them.
    const inherited = foldersAbove(start).filter((folder) => isWithin(repository, folder));
    const inputs = [
      ...inherited.map((folder) => absolutePath(folder, ".gitignore")),
      ...search(workspace, start).ignoreFiles,
    ];
    for (const file of [...inputs, `${repository}/.git/index`, `${repository}/.git/info/exclude`]) reader.read(file, 0);
    const pathOf = ({ file, around }: Candidate): string => around.link ?? file;
    const paths = new Set(reader.gitIgnored(repository, own.map(pathOf)));
    const hits = own.filter((each) => paths.has(pathOf(each)));
    const named = unique(hits.flatMap(({ around }) => [start, ...around.project.namedPaths]));
    const askedFor = reader.gitIgnored(
      repository,
      named.filter((path) => path !== repository && isWithin(repository, path)),
    );
    for (const hit of hits) if (!askedFor.some((path) => isWithin(path, hit.file))) ignored.add(hit);
  }
  return ignored;
}

/**
 * The test for staged files at or under a folder. Any file of the suite may stage them. Where no config or repository
 * marks a suite, the files in the folders above are asked, and those below if the folder is being searched.
 */
function stagedTestAt(workspace: Workspace, folder: string, isSearched: boolean): (file: string) => boolean {
  const { reader } = workspace;
  const root = workspace.projectAt(folder).root ?? workspace.repositoryRoot(folder);
  return reader.remember(`staged ${root ?? `${folder} ${isSearched}`}`, () => {
    const below = root || isSearched ? search(workspace, root ?? folder).candidates.map(({ file }) => file) : [];
    const above = (root ? [] : foldersAbove(folder)).flatMap((parent) =>
      reader
        .list(parent)
        .flatMap(({ name, kind }) => (kind === "file" && YAML_NAME.test(name) ? absolutePath(parent, name) : [])),
    );
    return stagedBy(workspace, [...above, ...below]);
  });
}

/** The configs in the folders that `include` does not reach. */
function nestedConfigsIn(workspace: Workspace, start: string): string[] {
  const outside = search(workspace, start).passedOver.filter(({ reason }) => reason === REASONS.notIncluded);
  if (outside.length === 0) return [];
  const ignored = ignoredNearTop(workspace.reader, workspace.repositoryRoot(start), start);
  const enters = (folder: string): boolean =>
    !ignored.has(folder) && !folder.endsWith("/.github") && isOwnFolder(workspace, folder);
  return outside
    .filter(({ file }) => enters(file))
    .flatMap(({ file }) => filesUnder(workspace, file, enters, /^task-lint\.yaml$/));
}

function linkAbove({ reader }: Workspace, start: string, file: string): string | undefined {
  return foldersAbove(file).findLast(
    (folder) =>
      isWithin(start, dirname(folder)) &&
      reader.list(dirname(folder)).some(({ name, isLink }) => isLink && folder.endsWith(`/${name}`)),
  );
}
