import { defaulted, model, optional, required } from "../schema/describe.ts";
import { boolean, integer, oneOf, text, textOfLength } from "../schema/scalars.ts";
import { nonBlank, positive, texts } from "./common.ts";
import { DEFAULT_JUDGE_MODEL } from "./judges.ts";

const upToHundred = integer({ min: 1, max: 100 });

export const simulation = model(
  "simulation",
  {
    enabled: defaulted(boolean, false, "Turns the dialog on. Without it the whole block is unused."),
    model: defaulted(text, DEFAULT_JUDGE_MODEL, "The model that plays the user.", { since: "0.10.1" }),
    persona: required(nonBlank, "Who the simulated user is."),
    goal: required(nonBlank, "What the simulated user wants."),
    constraints: defaulted(texts, [], "Rules that the simulated user keeps to."),
    max_turns: defaulted(upToHundred, 8, "The most exchanges between user and agent."),
    stop_token: defaulted(
      textOfLength({ minLength: 1 }),
      "<<<END>>>",
      "What the simulated user says to end the dialog.",
    ),
    stop_on_criteria_pass: defaulted(boolean, false, "Ends the dialog once all criteria pass."),
    max_total_tokens: optional(positive, "A token budget for the whole dialog."),
    n_trials: defaulted(upToHundred, 1, "How many dialogs to run. Above 1 it takes the place of `repeats`."),
    parallel_trials: defaulted(boolean, true, "Runs the trials at the same time.", {
      until: "0.8.9",
      successor: "Delete it.",
    }),
    check_criteria: defaulted(
      oneOf("end_of_dialog", "every_turn", "both"),
      "end_of_dialog",
      "When the criteria are graded.",
    ),
  },
  {
    check(setting, checker) {
      const [stops, timing] = [setting.get("stop_on_criteria_pass"), setting.get("check_criteria")];
      if (stops.value && timing.value === "end_of_dialog") {
        checker.conflict(stops, "stop_on_criteria_pass needs check_criteria: every_turn or both.", timing);
      }
    },
  },
);
