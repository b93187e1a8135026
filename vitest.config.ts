import { defineConfig } from "vitest/config";
import { ALIASES } from "./tools/bundle.mjs";

/** Suites that need more than Node: Python, real tasks, editors or an install. Each has a folder under test/. */
const SLOW_SUITES = ["corpus", "oracle", "probes", "programs", "editors", "install", "nodes", "windows"];

export default defineConfig({
  test: {
    globalSetup: "test/support/build.ts",
    projects: [
      {
        resolve: { alias: ALIASES },
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: SLOW_SUITES.map((name) => `test/${name}/**`),
          isolate: false,
          // No unit test uses the network, and Node would read the certificates at each of a thousand starts.
          env: { NODE_EXTRA_CA_CERTS: "" },
          testTimeout: 60_000,
        },
      },
      ...SLOW_SUITES.map((name) => ({
        resolve: { alias: ALIASES },
        test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout: 600_000, hookTimeout: 600_000 },
      })),
    ],
  },
});
