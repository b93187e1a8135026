import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { STATUS_REQUEST } from "../../server/src/lsp/protocol.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { startServer } from "../support/lsp.ts";
import { task } from "../support/tasks.ts";

test.each([
  ["suite", "0.12.16"],
  [".", "0.9.0"],
])("a server started in the home folder agrees with a lint in the open folder %s", async (folder, release) => {
  const home = temporaryFolder({ ".coder-eval-version": "0.9.0", "suite/a.yaml": task("a") });
  vi.stubEnv("HOME", home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const cwd = resolve(home, folder);
  const editor = await startServer(home, { workspaceFolders: [{ uri: pathToFileURL(cwd).href, name: "open" }] });
  await editor.open("suite/a.yaml");
  expect(await editor.ask(STATUS_REQUEST, "suite/a.yaml")).toMatchObject({ release });
  expect(JSON.parse(taskLint(["--format", "json", "--no-cache"], { cwd }).stdout)).toMatchObject({ release });
});
