import { Argument } from "commander";
import { pinHere } from "../../features/pin-here.ts";
import { jsonSchemaOf, SCHEMA_KINDS, type SchemaKind } from "../../features/schema.ts";
import { openWorkspace } from "../../lint/lint.ts";
import { disk, hereWith } from "../../node/disk.ts";
import { projectAt } from "../../project/governing.ts";
import { frameworkFor } from "../../project/shared-layers.ts";
import { flagsOf, type Session, type SharedOptions, withSharedOptions } from "../session.ts";
import { printJson } from "../terminal.ts";

export function addSchemaCommand({ program }: Session): void {
  withSharedOptions(program.command("schema"))
    .description("print the JSON Schema of a task, an experiment or task-lint.yaml")
    .addArgument(new Argument("<kind>", "the kind of file").choices(SCHEMA_KINDS))
    .action((kind: SchemaKind, options: SharedOptions) => {
      const workspace = openWorkspace(disk, hereWith(flagsOf(options)));
      const project = projectAt(workspace, workspace.options.cwd);
      printJson(jsonSchemaOf(kind, frameworkFor(workspace, project.configFile, pinHere(workspace))));
    });
}
