// Finds the narrowest change under which a command has in its container all that it has on the host.
// Each candidate is tried on the layout of the container, so none is offered that would not work.
import { isAbsolute, relative } from "pathe";
import { dirname, isWithin } from "../../base/absolute-path.ts";
import { unique, uniqueBy } from "../../base/collections.ts";
import { behaves } from "../../framework/behaviours.ts";
import { type Command, type HostPath, pathsOfCommand, withText } from "../../framework/commands.ts";
import { tracesOf } from "../../framework/imports.ts";
import type { PlanLayout } from "../../framework/layout.ts";
import { importFaultsOf, whyLost } from "../../framework/losses.ts";
import { type Need, needsOf, pathIn } from "../../framework/needs.ts";
import { applySplices, type Splice } from "../../yaml/edit-layout.ts";

export interface Mend {
  readonly text: string;
  readonly mounts: readonly Mount[];
}

export interface Mount {
  readonly spec: string;
  /** The file or folder of the project that it shows. */
  readonly source: string;
}

/** How a folder of the project is spelt on the host and in the container. */
interface Anchor {
  readonly folder: string;
  readonly source: string;
  readonly destination: string;
  /** Set where the folder has the same name in both, so that a command can name a script by it. */
  readonly variable?: string;
}

/** Where modules are mounted that cannot be at their host path. */
const SPARE_FOLDER = "/opt/suite";
/** Any other character may need quotes in a command, or split a mount. */
const PLAIN_PATH = /^[\w./@+-]*$/;

/** Undefined where nothing helps. */
export function mendCommand(command: Command, layout: PlanLayout): Mend | undefined {
  const { reader } = layout.framework;
  const real = (needs: Need[]): Need[] =>
    needs.map((need) => ({
      ...need,
      source: reader.realPath(need.source),
      root: need.root && reader.realPath(need.root),
    }));
  const wanted = real(needsOf(command, layout.onHost));
  const lacking = (candidate: Command, where: PlanLayout): Need[] => {
    const shown = real(needsOf(candidate, where)).map(({ source }) => source);
    return wanted.filter(({ source }) => !shown.includes(source));
  };
  const stopsIn = (candidate: Command, where: PlanLayout): number =>
    tracesOf(candidate, where).filter(({ hasStopped }) => hasStopped).length;
  const works = (candidate: Command, mounts: readonly Mount[]): boolean => {
    const mounted = layout.withMounts(mounts.map(({ spec }) => spec));
    return (
      // A hidden folder is mounted entry by entry.
      lacking(candidate, mounted).every((need) => mounts.some(({ source }) => dirname(source) === need.source)) &&
      !pathsOfCommand(candidate).some((path) => whyLost(path, mounted)) &&
      !importFaultsOf(candidate, mounted).some(({ fault }) => fault === "lost") &&
      stopsIn(candidate, mounted) <= stopsIn(command, layout.onHost)
    );
  };
  for (const prefersTaskDir of [true, false]) {
    const splices = pathsOfCommand(command).flatMap(
      (path) => respelt(path, command.text, prefersTaskDir, layout) ?? [],
    );
    const moved = withText(
      command,
      applySplices(
        command.text,
        uniqueBy(splices, ({ start }) => start),
      ),
    );
    const needs = lacking(moved, layout);
    const mounts = mountsFor(needs, layout);
    // cmd.exe has neither spelling.
    if (!mounts || (command.runsInCmd && moved.text !== command.text)) continue;
    if (works(moved, mounts)) return { text: moved.text, mounts };
    const text = command.runsInCmd ? undefined : withPythonPath(moved, needs, layout);
    if (text !== undefined && works(withText(command, text), mounts)) return { text, mounts };
  }
  return undefined;
}

/** The change that names a lost path through `$TASK_DIR` if it is the task's own, and else by its host path. */
function respelt(path: HostPath, text: string, prefersTaskDir: boolean, layout: PlanLayout): Splice | undefined {
  const { reader } = layout.framework;
  const [onHost, own] = [pathIn(layout.onHost, path), layout.taskFolder && reader.realPath(layout.taskFolder)];
  const isScriptInCopy = path.variable === "TASK_DIR" && path.rest.endsWith(".py");
  if (!onHost || !(whyLost(path, layout) || (!prefersTaskDir && isScriptInCopy))) return undefined;
  const file = reader.realPath(onHost);
  const staysOwn = prefersTaskDir && path.phase === "grading" && own && isWithin(own, file);
  const { folder, variable } = (staysOwn ? { folder: own, variable: "TASK_DIR" } : anchorOf(file, layout)) ?? {};
  if (!folder || !variable || variable === path.variable) return undefined;
  const rest = file.slice(folder.length) + (/\/\.?$/.exec(path.rest)?.[0] ?? "");
  const written = text.slice(path.span.start, path.span.end);
  const quote = /^os\.path\.join\(\s*os\.environ\[(\\?["'])/.exec(written)?.[1];
  if (!PLAIN_PATH.test(rest)) return undefined;
  if (quote) {
    const names = rest
      .split("/")
      .filter(Boolean)
      .map((name) => `,${quote}${name}${quote}`);
    return { ...path.span, text: `os.path.join(os.environ[${quote}${variable}${quote}]${names.join("")})` };
  }
  const match = new RegExp(String.raw`\$\{?${path.variable}\}?("?)`).exec(written);
  const [old, closing] = match ?? [];
  const index = match?.index ?? 0;
  if (!old || !written.startsWith(path.rest, index + old.length)) return undefined;
  const start = path.span.start + index;
  return { start, end: start + old.length + path.rest.length, text: `$${variable}${closing}${rest}` };
}

/** Undefined if one of them cannot be mounted. */
function mountsFor(needs: readonly Need[], layout: PlanLayout): Mount[] | undefined {
  const { reader } = layout.framework;
  const mounts: Mount[] = [];
  const sources = needs.flatMap(({ source }) =>
    // Docker refuses a second mount on the very folder that is hidden.
    layout.locate(source)?.absence === "masked" && !layout.locate(dirname(source))?.absence
      ? reader.list(source).map(({ name }) => `${source}/${name}`)
      : source,
  );
  for (const source of sources) {
    const anchor = anchorOf(source, layout);
    const rest = source.slice(anchor?.folder.length);
    // A mount whose source is missing ends every run of the task.
    if (!anchor || !PLAIN_PATH.test(rest) || !reader.kind(source)) return undefined;
    if (!layout.locate(source)?.source || !anchor.variable)
      mounts.push({ source, spec: `${anchor.source}${rest}:${anchor.destination}${rest}:ro` });
  }
  return mounts;
}

/** Gives each Python program that misses a module the folders that the modules are mounted under. */
function withPythonPath(command: Command, needs: readonly Need[], layout: PlanLayout): string | undefined {
  const { reader } = layout.framework;
  const splices = tracesOf(command, layout.onHost).flatMap(({ launch: { offset, pythonPath }, lookups }): Splice[] => {
    const roots = lookups.flatMap(({ file, root }) => {
      if (!file || !root || !needs.some(({ source }) => source === reader.realPath(file))) return [];
      // A module that is reached through a link is mounted where the link leads.
      const [real, inner] = [reader.realPath(file), file.slice(root.length)];
      return real.endsWith(inner) ? real.slice(0, -inner.length) : reader.realPath(root);
    });
    const folders = unique(roots).flatMap((root) => {
      const anchor = anchorOf(root, layout);
      return anchor ? anchor.destination + root.slice(anchor.folder.length) : [];
    });
    const [start, list] = [pythonPath ? pythonPath.span?.start : offset, folders.join(":")];
    if (start === undefined || folders.length === 0) return [];
    // What the image or the host has on the path stays there. An empty entry would add the sandbox.
    return [{ start, end: start, text: pythonPath ? `${list}:` : `PYTHONPATH=${list}\${PYTHONPATH:+:$PYTHONPATH} ` }];
  });
  return splices.length > 0
    ? applySplices(
        command.text,
        uniqueBy(splices, ({ start }) => start),
      )
    : undefined;
}

/** A declared variable whose folder holds the path, or else the folder that the run starts in. */
function anchorOf(path: string, layout: PlanLayout): Anchor | undefined {
  const { environment, reader, release } = layout.framework;
  const anchors = [...environment.variables]
    .filter(([, value]) => isAbsolute(value))
    .map(([name, value]): Anchor => {
      const [folder, source] = [reader.realPath(value), `$${name}`];
      return behaves(release, "mount-destination-expands") && layout.variable(name, "pre_run")
        ? { folder, source, destination: source, variable: name }
        : { folder, source, destination: `${SPARE_FOLDER}/${name.toLowerCase()}` };
    })
    .filter(({ folder }) => isWithin(folder, path));
  const { cwd } = layout.plan.run;
  const start = cwd && reader.realPath(cwd);
  const fromCwd =
    start && !relative(start, path).startsWith("..")
      ? { folder: start, source: ".", destination: SPARE_FOLDER }
      : undefined;
  return anchors.find(({ variable }) => variable) ?? anchors[0] ?? fromCwd;
}
