import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { yamlWithoutGenerators } from "./yaml-without-generators.mjs";

/** commander starts processes only for subcommands that are programs of their own, and loading the module is slow. */
const commanderWithoutProcesses = {
  name: "commander-without-processes",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /[\\/]commander[\\/]/.test(importer) ? { path, namespace: "unused" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
  },
};

export const BUNDLING = {
  bundle: true,
  platform: "node",
  target: "node20",
  // The Node build of `yaml` reads process.env for every token; the browser build is the same code without that.
  alias: { yaml: "./node_modules/yaml/browser/index.js" },
  // The program is run through node:vm, where import() does not work.
  supported: { "dynamic-import": false },
  plugins: [yamlWithoutGenerators, commanderWithoutProcesses],
  logLevel: "warning",
};

/** Writes dist/NAME.cjs, and beside it the licences of the libraries that it holds. */
export async function bundle(name, entry, options = {}) {
  const { metafile } = await build({
    entryPoints: [entry],
    outfile: `dist/${name}.cjs`,
    ...BUNDLING,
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
