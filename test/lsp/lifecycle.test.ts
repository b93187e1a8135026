import { once } from "node:events";
import { expect, test } from "vitest";
import { ErrorCodes } from "vscode-languageserver";
import { temporaryFolder } from "../support/command.ts";
import { startServer } from "../support/lsp.ts";

test.each([[[]], [["--stdio"]], [["--stdio", `--clientProcessId=${process.pid}`]]])(
  "starts with %j, and exits cleanly",
  async (args) => {
    const editor = await startServer(temporaryFolder(), {}, args);
    expect(editor.capabilities.textDocumentSync).toBeTruthy();
    await editor.connection.sendRequest("shutdown");
    editor.connection.sendNotification("exit");
    expect(await once(editor.child, "exit")).toEqual([0, null]);
  },
);

test("leaves formatting and the outline to other YAML servers", async () => {
  const { capabilities } = await startServer(temporaryFolder());
  expect(capabilities).not.toHaveProperty("documentFormattingProvider");
  expect(capabilities).not.toHaveProperty("documentSymbolProvider");
});

test("answers no request after shutdown", async () => {
  const editor = await startServer(temporaryFolder());
  await editor.connection.sendRequest("shutdown");
  await expect(editor.ask("textDocument/hover", "a.yaml")).rejects.toMatchObject({ code: ErrorCodes.InvalidRequest });
});
