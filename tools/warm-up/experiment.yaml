experiment_id: warm-up
defaults:
  sandbox:
    driver: docker
    docker: { env_passthrough_extra: [ROOT], extra_mounts: ["~/.config:/config:ro"] }
  agent:
    permission_mode: acceptEdits
    allowed_tools: [Bash, Read, Skill]
    plugins: [{ type: local, path: $ROOT }]
  post_run:
    - command: "find . -type d \\( -name node_modules -o -name .venv \\) -prune -exec rm -rf {} +"
variants: [{ variant_id: baseline }]
