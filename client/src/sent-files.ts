/**
 * The files whose unsaved text the server has to see: YAML, and whatever may pin a release. They go by name, because
 * VS Code gives a file such as compose.yaml another language.
 */
export const SENT_FILES = [
  "**/*.{yaml,yml,YAML,YML}",
  "**/{.coder-eval-version,pyproject.toml,pylock*.toml,uv.lock,poetry.lock,pdm.lock,Pipfile,Pipfile.lock,package.json}",
  "**/{Makefile,makefile,GNUmakefile,justfile,Justfile,.justfile}",
  "**/*{requirements,constraints}*.{txt,in}",
  "**/requirements/*.{txt,in}",
].map((pattern) => ({ scheme: "file", pattern }));
