import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, expect, onTestFinished } from "vitest";
import { lazy } from "../../server/src/base/collections.ts";
import { REPOSITORY, temporaryFolder } from "../support/command.ts";

export const PATIENCE = { timeout: 90_000 };

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "workbench.enableExperiments": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "files.autoSave": "off",
  "workbench.startupEditor": "none",
  "chat.disableAIFeatures": true,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "editor.minimap.enabled": false,
  "workbench.editor.enablePreview": false,
  // The folder stays untrusted, with no dialog in the way.
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
};

const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** A path in the environment that .ci/install/editors.sh makes. */
export function installed(path) {
  if (!process.env.TASK_LINT_TOOLS) throw new Error("Set TASK_LINT_TOOLS, and run .ci/install/editors.sh.");
  return join(process.env.TASK_LINT_TOOLS, "editors", path);
}

const scratch = mkdtempSync(join(tmpdir(), "task-lint-vsix-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const packagedExtension = lazy(() => {
  const vsix = join(scratch, "task-lint.vsix");
  execFileSync(process.execPath, ["client/package.mjs", vsix], { cwd: REPOSITORY });
  return vsix;
});

/** A new VS Code with the extension installed and a folder open, as a Playwright page, for the length of the test. */
export async function openVsCode(folder) {
  const url = await startCodeServer(packagedExtension());
  const { chromium } = createRequire(join(REPOSITORY, "client/"))("playwright-core");
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, locale: "en-US" });
  page.setDefaultTimeout(PATIENCE.timeout);
  onTestFinished(({ task }) => task.result?.state === "fail" && snap(page, "failure"));
  await page.route(
    ({ hostname }) => hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  await page.goto(`${url}?folder=${encodeURIComponent(folder)}`);
  return page;
}

async function startCodeServer(vsix) {
  const home = temporaryFolder({ "user/User/settings.json": JSON.stringify(SETTINGS) });
  const env = {
    ...process.env,
    EXTENSIONS_GALLERY: "{}",
    XDG_CONFIG_HOME: join(home, "config"),
    XDG_DATA_HOME: join(home, "data"),
    // code-server needs the Node that it comes with.
    PATH: `${installed("bin")}:${process.env.PATH}`,
  };
  const common = [
    installed("share/code-server/out/node/entry.js"),
    `--user-data-dir=${join(home, "user")}`,
    `--extensions-dir=${join(home, "extensions")}`,
    "--disable-telemetry",
    "--disable-update-check",
  ];
  execFileSync(installed("bin/node"), [...common, "--install-extension", vsix], { env });
  const flags = ["--bind-addr=127.0.0.1:0", "--auth=none", "--disable-proxy", "--disable-getting-started-override"];
  const server = spawn(installed("bin/node"), [...common, ...flags], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  onTestFinished(() => void process.kill(-server.pid, "SIGKILL"));
  return new Promise((resolve, reject) => {
    server.on("exit", (code) => reject(new Error(`code-server exited with ${code}.`)));
    createInterface(server.stdout).on("line", (line) => {
      const url = /listening on (http:\S+)/.exec(line)?.[1];
      if (url) resolve(url);
    });
  });
}

/** Saves a screenshot, where TASK_LINT_SCREENSHOTS names a folder for them. */
export async function snap(page, name) {
  const folder = process.env.TASK_LINT_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}

/** The rule ids in the Problems panel. */
export async function shownRules(page) {
  const codes = await page.locator(".markers-panel .marker-code").allTextContents();
  return codes
    .map((code) => code.replace(/[()]/g, ""))
    .filter(Boolean)
    .sort();
}

export function statusItem(page) {
  return page.locator('.statusbar-item[id$="task-lint.status"]');
}

/** Chooses a row of the open quick pick. */
export function pick(page, text) {
  return page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
}

export async function runCommand(page, title) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>${title}`);
  await pick(page, title);
}

export async function openFile(page, name) {
  await page.keyboard.press("Control+P");
  await page.locator(".quick-input-box input").fill(name);
  await pick(page, name);
  await expectCursor(page, name);
}

export async function replaceText(page, text) {
  await page.keyboard.press("Control+A");
  await page.keyboard.insertText(text);
}

/** Waits until this file has the focus, with the cursor on this line if one is given. */
export async function expectCursor(page, name, line, patience = PATIENCE) {
  await page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor(patience);
  if (line) await page.locator(".statusbar-item", { hasText: `Ln ${line},` }).waitFor(patience);
}

/** Ctrl-clicks a link in an editor. A click that comes before VS Code has worked the link out does nothing. */
export async function follow(page, link, name, line) {
  const opens = async () => {
    await link.hover();
    await link.click({ modifiers: ["Control"], timeout: 5000 });
    await expectCursor(page, name, undefined, { timeout: 5000 });
    return true;
  };
  await expect.poll(opens, PATIENCE).toBe(true);
  await expectCursor(page, name, line);
}

export async function goToLine(page, line) {
  await page.keyboard.press("Control+1");
  await page.keyboard.press("Control+G");
  await page.locator(".quick-input-box input").fill(`:${line}`);
  await page.keyboard.press("Enter");
}

/** Opens the menu of quick fixes at the cursor, and gives back the row with this text. */
export async function quickFix(page, text) {
  const row = page.locator(".action-widget .monaco-list-row", { hasText: text });
  // VS Code often drops the first press, while it is still asking for the light bulb.
  for (let tries = 1; ; tries++) {
    await page.keyboard.press("Control+.");
    try {
      await row.waitFor({ timeout: 2000 });
      return row;
    } catch (error) {
      if (tries === 10) throw error;
    }
  }
}

/** Chooses a row of the open menu. It takes keys only, because an overlay catches clicks. */
export async function choose(page, row) {
  for (let moves = 0; moves < 20 && !(await row.getAttribute("class")).includes("focused"); moves++)
    await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
}
