"""What points each program at the scripted model, with a dummy key, and keeps it from calling home."""

import json
from pathlib import Path

KEY = "not-a-key"


def environment_of(folder: Path, programs: Path, url: str) -> dict[str, str]:
    """The whole environment of one run, which may use several harnesses. Writes their configs into a new home folder."""
    home, temporary = folder / "home", folder / "tmp"
    for each in (home, temporary):
        each.mkdir(exist_ok=True)
    return {
        "HOME": str(home),
        "TMPDIR": str(temporary),
        "PATH": f"{programs}/bin:/usr/bin:/bin",
        "LANG": "C.UTF-8",
        "SHELL": "/bin/bash",
        "COLUMNS": "1000",
        "PROBE_FOLDER": str(folder),
        "TELEMETRY_ENABLED": "false",
        "DO_NOT_TRACK": "1",
        "OTEL_SDK_DISABLED": "true",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        **claude_code(f"{url}/claude-code"),
        **codex(f"{url}/codex", home),
        **opencode(f"{url}/opencode"),
        **pi(f"{url}/pi", home),
        "GOOGLE_GEMINI_BASE_URL": f"{url}/antigravity",
        "GEMINI_API_KEY": KEY,
    }


def claude_code(url: str) -> dict[str, str]:
    switches = (
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
        "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
        "DISABLE_AUTOUPDATER",
        "DISABLE_ERROR_REPORTING",
        "DISABLE_TELEMETRY",
    )
    return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY, **dict.fromkeys(switches, "1")}


def codex(url: str, home: Path) -> dict[str, str]:
    config = f"""
        check_for_update_on_startup = false
        openai_base_url = "{url}/v1"
        chatgpt_base_url = "{url}/chatgpt/"
        cli_auth_credentials_store = "file"
        analytics.enabled = false
        feedback.enabled = false
        otel = {{ exporter = "none", metrics_exporter = "none", trace_exporter = "none" }}
        features = {{ plugins = false, remote_plugin = false, apps = false }}
    """
    write(home / ".codex/config.toml", config)
    return {"CODEX_BASE_URL": f"{url}/v1", "CODEX_API_KEY": KEY, "CODEX_HOME": str(home / ".codex")}


def opencode(url: str) -> dict[str, str]:
    options = {"baseURL": f"{url}/v1", "apiKey": KEY}
    thorough = {"thinking": {"type": "enabled", "budgetTokens": 2345}}
    scripted = {"cost": {"input": 1, "output": 1}, "variants": {"thorough": thorough}}
    providers = {
        # Of the two formats, only this one tells OpenCode of cache writes.
        "local": {"npm": "@ai-sdk/anthropic", "options": options, "models": {"scripted": scripted}},
        "compatible": {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"gpt-5.5": {}}},
    }
    config = {"autoupdate": False, "share": "disabled", "enabled_providers": [*providers], "provider": providers}
    switches = ("AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH", "SHARE")
    return {
        "OPENCODE_CONFIG_CONTENT": json.dumps(config),
        "npm_config_offline": "true",
        "npm_config_registry": f"{url}/npm/",
        **{f"OPENCODE_DISABLE_{switch}": "1" for switch in switches},
    }


def pi(url: str, home: Path) -> dict[str, str]:
    models = [{"id": "scripted", "reasoning": True, "cost": {"input": 1, "output": 1, "cacheRead": 1, "cacheWrite": 1}}]
    provider = {"baseUrl": f"{url}/v1", "api": "openai-completions", "apiKey": KEY, "models": models}
    write(home / ".pi/agent/models.json", json.dumps({"providers": {"local": provider, "anthropic": {"baseUrl": url}}}))
    return {"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1", "PI_TELEMETRY": "0"}


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
