import { isAbsolute, normalize } from "pathe";
import { quoted } from "../base/words.ts";
import { isReservedInContainer, type Sandbox } from "./fields/sandbox.ts";
import type { Task } from "./fields/task.ts";
import type { Framework } from "./framework.ts";
import { parseMount, projectPath } from "./mounts.ts";
import { checkPath, folderOf, resolvePath } from "./paths.ts";
import type { Problem } from "./problem.ts";
import { awaitsRow } from "./rows.ts";
import { Checker } from "./schema/checker.ts";
import type { Setting } from "./setting.ts";

/** What loads and resolves, and then ends the task as ERROR before the agent starts. */
export function checkSetup(task: Setting<Task>, cwd: string | undefined, framework: Framework): Problem[] {
  const check = new SetupCheck(framework);
  const sandbox = task.get("sandbox");
  check.templates(sandbox);
  check.recorders(sandbox);
  check.reference(task);
  check.route(task);
  if (sandbox.get("driver").value === "docker") {
    for (const mount of sandbox.get("docker").get("extra_mounts").items()) check.mount(mount, cwd);
  }
  return check.problems;
}

function leavesSandbox(path: string | undefined): boolean {
  return path !== undefined && (path.startsWith("/") || /^\.\.(?:\/|$)/.test(normalize(path.replaceAll("\\", "_"))));
}

class SetupCheck extends Checker {
  constructor(private readonly framework: Framework) {
    super(framework.release);
  }

  templates(sandbox: Setting<Sandbox>): void {
    const inside = [...sandbox.get("mock_path_dirs").items()];
    for (const source of sandbox.get("template_sources").items()) {
      const folder = source.as("template_dir")?.get("path");
      // Loading has made it absolute, unless it holds a variable that we do not know.
      if (folder?.value && isAbsolute(folder.value) && !folder.value.includes("$") && this.isInProject(folder))
        this.expect(folder, folder.value, "folder");
      for (const file of source.as("starter_files")?.get("files").items() ?? []) inside.push(file.get("path"));
    }
    for (const path of inside)
      if (leavesSandbox(path.value)) this.fail(path, `${quoted(path.value ?? "")} lies outside the sandbox.`);
  }

  recorders(sandbox: Setting<Sandbox>): void {
    const seen = new Set<string>();
    for (const entry of sandbox.get("record_cli").items()) {
      const tool = entry.get("tool");
      if (tool.value === undefined) continue;
      if (seen.has(tool.value)) this.fail(tool, `${tool.value} is recorded twice.`);
      seen.add(tool.value);
      const mocks = sandbox
        .get("mock_path_dirs")
        .value?.find((folder) => this.isStaged(sandbox, `${folder}/${tool.value}`));
      if (mocks) this.fail(tool, `${tool.value} is both recorded and mocked in ${mocks}. Keep one.`);
    }
  }

  reference(task: Setting<Task>): void {
    const { reader } = this.framework;
    const [file, directory] = [task.get("reference").get("file"), task.get("reference").get("directory")];
    if (file.value) this.expect(file, resolvePath(reader, folderOf(file), file.value), "file");
    const folder = directory.value && resolvePath(reader, folderOf(directory), directory.value);
    if (!folder || !this.expect(directory, folder, "folder")) return;
    for (const criterion of task.get("success_criteria").items()) {
      const name = criterion.as("reference_comparison")?.get("reference_file");
      if (name?.value && !awaitsRow(name.value)) this.expect(name, `${folder}/${name.value}`, "file");
    }
  }

  route(task: Setting<Task>): void {
    const api = task.get("checker_context").get("api_route");
    const route = api.get("route");
    if (route.value !== "litellm") return;
    if (api.get("model").value === null) this.fail(route, "The litellm route needs a model.");
    else if (
      task
        .get("success_criteria")
        .items()
        .some((criterion) => criterion.as("agent_judge")?.get("enabled").value)
    ) {
      this.fail(route, "The litellm route cannot serve an agent_judge.");
    } else if (task.get("simulation").get("enabled").value && this.during({ until: "0.11.4" })) {
      this.fail(route, "In this release the litellm route cannot serve a simulation.");
    }
  }

  mount(spec: Setting<string>, cwd: string | undefined): void {
    if (spec.value === undefined) return;
    const mount = parseMount(spec.value);
    if (!mount) {
      this.fail(spec, "A mount is written source:destination, with an optional :ro or :rw.");
      return;
    }
    const { source, destination } = mount;
    const expands = /^[~$]/.test(destination) && this.during({ since: "0.11.2" });
    if (!destination.startsWith("/") && !expands) {
      this.fail(
        spec,
        `The destination has to be an absolute path${/^[~$]/.test(destination) ? ": ~ and $VAR expand there only from 0.11.2" : ""}.`,
      );
    } else if (isReservedInContainer(destination))
      this.fail(spec, "The destination cannot be / or lie in /work, which coder-eval keeps for itself.");
    const path = projectPath(source, cwd, this.framework);
    if (path && !this.framework.reader.kind(path)) this.fail(spec, `The source ${quoted(source)} does not exist.`);
  }

  /** A path written as absolute may exist only on the machine of the run. */
  private isInProject({ origin: { node } }: Setting): boolean {
    return this.framework.environment.isComplete || node?.kind !== "scalar" || !isAbsolute(String(node.datum.value));
  }

  private isStaged(sandbox: Setting<Sandbox>, path: string): boolean {
    return (sandbox.get("template_sources").value ?? []).some((source) => {
      if (source.type === "starter_files") return source.files.some((file) => normalize(file.path) === normalize(path));
      return (
        source.type === "template_dir" &&
        source.mount_point === "." &&
        this.framework.reader.kind(`${source.path}/${path}`) === "file"
      );
    });
  }

  private expect(at: Setting, path: string, kind: "file" | "folder"): boolean {
    const problem = checkPath(this.framework.reader, at, path, kind);
    if (problem) this.report(problem);
    return !problem;
  }

  private fail(at: Setting, message: string): void {
    this.report({ kind: "setup-fails", at: at.origin, message });
  }
}
