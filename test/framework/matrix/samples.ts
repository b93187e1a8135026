/** A valid value for each key that only some harnesses or releases have. */
export const AGENT_SAMPLES = {
  system_prompt_mode: "replace",
  claude_settings: { model: "from-settings" },
  setting_sources: ["user", "local"],
  sdk_options: { effort: "low" },
  context_window: 123456,
  thinking_level: "minimal",
  variant: "some-variant",
  pure: false,
  require_token_telemetry: false,
  effort: "low",
  project_id: "some-project",
  session_id: "some-session",
  enable_computer_use: true,
};
