/** Input past these is refused at once. Each is far above real use; docs/limits.md states them. */
export const LIMITS = {
  yamlBytes: 4 * 2 ** 20,
  fileBytes: 128 * 2 ** 20,
  scriptBytes: 2 ** 20,
  nesting: 100,
  aliasedValues: 200_000,
  datasetRows: 500_000,
  regexSteps: 5_000_000,
} as const;
