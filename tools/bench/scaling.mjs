import { cpSync } from "node:fs";
import { join } from "node:path";
import { datasetSuite, experimentSuite, taskWithSteps, writeFiles } from "./generated.mjs";
import { mib, ms, printTable, taskLint, weigh } from "./measure.mjs";

/** Each input at one size and at ten times that. Neither figure may grow by more than ten. */
export function benchScaling(suite, scratch) {
  const copies = (count, root) => {
    for (let index = 0; index < count; index++)
      cpSync(suite.root, join(root, `copy-${index}`), { recursive: true, filter: (path) => !path.endsWith("/.git") });
    return root;
  };
  const inputs = [
    ["The suite, 1 and 10 copies", 1, copies],
    ["10 and 100 experiments of 5 variants", 10, (count, root) => writeFiles(root, experimentSuite(count))],
    ["5,000 and 50,000 dataset rows", 5000, (count, root) => writeFiles(root, datasetSuite(count))],
    ["A task of 0.1 and 1 MB", 220, (count, root) => writeFiles(root, { "task.yaml": taskWithSteps("large", count) })],
  ];
  const rows = inputs.map(([name, size, make], index) => {
    const [small, large] = [size, size * 10].map((count) =>
      weigh(taskLint(make(count, join(scratch, `scale-${index}-${count}`)), "--no-cache")),
    );
    const growth = (key) => `${(large[key] / small[key]).toFixed(1)}x`;
    return [
      name,
      `${ms(small.milliseconds)}, ${ms(large.milliseconds)}`,
      growth("milliseconds"),
      `${mib(small.mebibytes)}, ${mib(large.mebibytes)}`,
      growth("mebibytes"),
    ];
  });
  printTable(["Input", "Time", "Growth", "Peak memory", "Growth"], rows);
}
