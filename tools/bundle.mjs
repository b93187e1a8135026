import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** The Node build of `yaml` reads process.env for every token, and its browser build does not. The tests take the same. */
export const ALIASES = { yaml: fileURLToPath(new URL("../node_modules/yaml/browser/index.js", import.meta.url)) };

export const BUILD_OPTIONS = {
  bundle: true,
  platform: "node",
  target: "node20",
  alias: ALIASES,
  loader: { ".py": "text" },
  logLevel: "warning",
};

/** Writes dist/NAME.cjs or .mjs, and beside it the licences of the libraries that it holds. */
export async function bundle(name, entry, options = {}) {
  const { metafile } = await build({
    entryPoints: { [name]: entry },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    ...BUILD_OPTIONS,
    metafile: true,
    ...options,
  });
  writeFileSync(`dist/${name}.licenses.txt`, licenseNotices(metafile));
}

/** The licence of each package that went into an esbuild bundle. */
export function licenseNotices({ inputs }) {
  const folders = Object.keys(inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return [...new Set(folders)].sort().map(noticeOf).join("\n");
}

function noticeOf(folder) {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice|thirdpartynotices)/i.test(file));
  // Without a file of its own, a package keeps its licence in its README.
  const texts =
    files.length > 0 ? files.map((file) => readFileSync(`${folder}/${file}`, "utf8")) : [readmeLicense(folder)];
  return `== ${name} ${version} ==\n\n${texts.map((text) => text.trim()).join("\n\n")}\n`;
}

function readmeLicense(folder) {
  const [section] = /^#* *licen[cs]e\b.*/ims.exec(readFileSync(`${folder}/README.md`, "utf8")) ?? [];
  if (!section) throw new Error(`${folder} is bundled, and has no licence to ship.`);
  return section;
}
