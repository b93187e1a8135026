import { locate } from "../../project/location.ts";
import { unchangedIn } from "../assumptions.ts";
import { defineRule } from "../rule.ts";
import { unknownNamesIn } from "./unknown-names.ts";

export const policyUnknownName = defineRule({
  id: "policy-unknown-name",
  severity: "warning",
  summary: "A policy names a key, a type or a choice that no release of coder-eval has.",
  docs: {
    why: "To JMESPath a missing key is null, so such a policy fires on no file, or on all. A name that any release has is accepted, and so are the config's `own-keys` and `custom-harnesses`. It is reported when the config, or the whole folder that holds it, is checked.",
    bad: `
      # file: task-lint.yaml
      policies:
        - { id: no-tempdir, forbid: "sandbox.drivr == 'tempdir'", message: Use docker. }`,
    good: `
      # file: task-lint.yaml
      policies:
        - { id: no-tempdir, forbid: "sandbox.driver == 'tempdir'", message: Use docker. }`,
  },
  on: {
    suite({ project, framework }, { report }) {
      const assumes = framework.hasUnknownFields ? [unchangedIn(framework, true)] : [];
      for (const { at, span, message } of project ? unknownNamesIn(project, framework.models) : [])
        report({ at: locate(at.origin, span), message, assumes });
    },
  },
});
