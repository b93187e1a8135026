import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { checkDamaged } from "../support/damage.ts";
import { corpus } from "../support/suites.ts";

test("damaged copies of real tasks lint without a failure", () => {
  const paths = readdirSync(corpus(), { recursive: true })
    .filter((path) => path.endsWith(".yaml"))
    .sort();
  checkDamaged(
    paths.map((path) => readFileSync(join(corpus(), path), "utf8")),
    3000,
  );
});
