// Follows a shell script along one walk, and notes each launch of coder-eval. Nothing is ever run.
import {
  type Assignment,
  type Command,
  type For,
  forEachChild,
  parse,
  type Redirection,
  type SyntaxNode,
} from "unbash";
import { absolutePath } from "../../../base/absolute-path.ts";
import { cached } from "../../../base/collections.ts";
import { expressionHolds, matches, testHolds } from "./conditions.ts";
import { outputOf } from "./output.ts";
import { bounded, isKnown, shielded, unknown } from "./text.ts";
import { FAILED, type Walk } from "./walk.ts";
import { fieldsOf, textOf } from "./words.ts";

/** The file that a command stands in, and the target, recipe or script there. */
export interface Site {
  readonly file: string;
  readonly name: string;
  /** In a workflow. */
  readonly job?: string;
}

/** One `coder-eval run`. Parts of its words may not be known. */
export interface Invocation {
  readonly args: readonly string[];
  readonly cwd: string;
  readonly site: Site;
  readonly isWindows: boolean;
  /** For a script that is started by hand, the folder that this reading takes it to start in. */
  readonly assumedFolder: string | undefined;
  variable(name: string): string;
}

/** What a shell needs from the files around it. */
export interface Repository {
  readonly root: string;
  /** Empty where there is no such file. */
  read(file: string): string;
  /** For what is parsed from a text, since each is read on many walks. */
  remember<T>(key: string, compute: () => T): T;
  /** Whether a text names coder-eval, or may call a file that does. */
  mayLaunch(text: string): boolean;
  /** Follows a command into another file, as for `make smoke`. */
  enter(words: readonly string[], shell: Shell): void;
}

/** Whether a command succeeded. It is a function so that only a status that the script looks at becomes a question. */
type Status = () => boolean;

const SUCCESS: Status = () => true;
const PROGRAM = /(?:^|[/\\])coder[-_]eval(?:\.exe|\.cli|[[@=]\S+)?$/;
const MAX_ROUNDS = 50;
const MAX_ELEMENTS = 2000;

export class Shell {
  variables = new Map<string, readonly string[]>();
  /** `$1` and on. Unset where the script is started by hand. */
  args: readonly string[] | undefined;
  isWindows = false;
  assumedFolder: string | undefined;
  /** The texts that were written to files, shared by all shells of a walk. */
  readonly written = new Map<string, string>();
  private functions = new Map<string, SyntaxNode>();
  /** The values that `local` hides until the function returns. */
  private hidden = new Map<string, readonly string[]>();
  private printed = "";
  private input = "";
  private jump: string | undefined;

  constructor(
    readonly walk: Walk<Invocation>,
    readonly repository: Repository,
    public cwd: string,
    public site: Site,
  ) {}

  /** A shell whose changes do not reach this one. */
  child(changes: Partial<Pick<Shell, "cwd" | "site" | "args" | "assumedFolder">> = {}): Shell {
    const own = { variables: new Map(this.variables), functions: new Map(this.functions), printed: "" };
    return Object.assign(new Shell(this.walk, this.repository, this.cwd, this.site), this, own, changes);
  }

  runText(script: string): void {
    this.run(this.parsed(script));
  }

  outputOf(script: SyntaxNode | string, input = ""): string {
    const child = this.child();
    child.input = input;
    child.run(typeof script === "string" ? this.parsed(script) : script);
    return child.printed.replace(/\n+$/, "");
  }

  values(name: string): readonly string[] {
    const { args } = this;
    if (name === "@" || name === "*") return args ?? [this.walk.withDefault("arguments", "")];
    if (args && name === "#") return [String(args.length)];
    if (args && /^[1-9]$/.test(name)) return [args[Number(name) - 1] ?? ""];
    if (name === "0" || name === "BASH_SOURCE") return [shielded(this.site.file)];
    return name === "PWD" ? [shielded(this.cwd)] : (this.variables.get(name) ?? [unknown(name)]);
  }

  write(file: string, text: string): void {
    this.written.set(file, bounded((this.written.get(file) ?? "") + text));
  }

  /** The path that a word names, unless part of it is not known. */
  pathOf(word: string): string | undefined {
    const path = this.walk.settled(word);
    return isKnown(path) ? absolutePath(this.cwd, path) : undefined;
  }

  private parsed(script: string): SyntaxNode {
    return this.repository.remember(`script ${script}`, () => parse(script));
  }

  private run(node: SyntaxNode | undefined): Status {
    if (!node || this.jump) return SUCCESS;
    this.walk.step();
    switch (node.type) {
      case "Script":
      case "CompoundList":
        return node.commands.map((command) => this.run(command)).at(-1) ?? SUCCESS;
      case "Statement":
        return this.run(node.command);
      case "BraceGroup":
        return this.run(node.body);
      case "Subshell":
        return this.child().run(node.body);
      case "Command":
        return this.redirected(node.redirects, () => this.command(node));
      case "Redirected":
        return this.redirected(node.redirects, () => this.run(node.command));
      case "Pipeline": {
        const { input } = this;
        for (const command of node.commands.slice(0, -1)) this.input = `${this.outputOf(command, this.input)}\n`;
        const status = this.run(node.commands.at(-1));
        this.input = input;
        return node.prefixes.some(({ type }) => type === "Negation") ? () => !status() : status;
      }
      case "AndOr":
        return node.operators.reduce(
          (status, operator, index) => (status() === (operator === "&&") ? this.run(node.commands[index + 1]) : status),
          this.run(node.commands[0]),
        );
      case "If":
        return this.run([node, ...node.elif].find(({ clause }) => this.run(clause)())?.then ?? node.else);
      case "Case": {
        const value = textOf(node.word, this);
        return this.run(node.items.find(({ pattern }) => pattern.some((word) => matches(value, word, this)))?.body);
      }
      case "For":
        for (const value of this.loopValues(node)) {
          this.variables.set(node.name.value, [value]);
          if (!this.round(node.body)) break;
        }
        return SUCCESS;
      case "While":
        for (let round = 0, { doubts } = this.walk; round < MAX_ROUNDS && doubts === this.walk.doubts; round++)
          if (this.run(node.clause)() !== (node.kind === "while") || !this.round(node.body)) break;
        return SUCCESS;
      case "ArithmeticFor":
        this.round(node.body);
        return SUCCESS;
      case "Function":
        this.functions.set(node.name.value, node.body);
        return SUCCESS;
      case "TestCommand":
        return () => expressionHolds(node.expression, this);
      case "ArithmeticCommand":
        for (const name of node.body.split(/\W+/)) this.variables.delete(name);
        return () => this.walk.maybe(node.body);
      default:
        return SUCCESS;
    }
  }

  /** One round of a loop. False if it is the last. */
  private round(body: SyntaxNode): boolean {
    this.run(body);
    const { jump } = this;
    if (jump === "break" || jump === "continue") this.jump = undefined;
    return !jump || jump === "continue";
  }

  /** A glob stands for all of its files at once. Where the body tests them, it is not known which it keeps. */
  private loopValues({ wordlist, body }: For): readonly string[] {
    const values = wordlist?.flatMap((word) => fieldsOf(word, this)) ?? this.values("@");
    return values.map((value) => (value.includes("*") && hasTest(body) ? value.replace("*", unknown(value)) : value));
  }

  private redirected(redirects: readonly Redirection[], run: () => Status): Status {
    const { printed, input } = this;
    const document = redirects.find((each) => each.type === "HereDoc");
    if (document) this.input = textOf(document.body, this);
    const status = run();
    this.input = input;
    for (const each of redirects) {
      if (each.type !== "Redirect" || each.descriptor || !each.target || !each.operator.includes(">")) continue;
      this.write(textOf(each.target, this), this.printed.slice(printed.length));
      this.printed = printed;
    }
    return status;
  }

  private command({ name, prefix, args }: Command): Status {
    const words = [name, ...args].flatMap((word) => (word?.type === "Word" ? fieldsOf(word, this) : []));
    const assignments = [...prefix, ...args].filter((part) => part.type === "Assignment");
    // An assignment before a program holds for that program alone.
    const shell = name && prefix.some(({ type }) => type === "Assignment") ? this.child() : this;
    for (const assignment of assignments) {
      if (name?.value === "local") cached(this.hidden, assignment.name, () => this.values(assignment.name));
      shell.assign(assignment);
    }
    return name ? shell.call(words) : SUCCESS;
  }

  private assign({ name, value, append, index }: Assignment): void {
    const before = (append && this.variables.get(name)) || [];
    if (index) this.variables.delete(name);
    else if (value.type === "Word") this.variables.set(name, [bounded(before.join(" ") + textOf(value, this))]);
    else {
      const values = [...before, ...value.elements.flatMap((word) => fieldsOf(word, this))];
      this.variables.set(name, values.length > MAX_ELEMENTS ? [unknown(name)] : values);
    }
  }

  private call(words: readonly string[]): Status {
    const [program = "", ...args] = words;
    // A script may take the name of one of its functions as its argument.
    const name = isKnown(program) ? program : this.walk.choose(`call ${program}`, ["", ...this.functions.keys()]);
    const body = this.functions.get(name ?? "");
    if (body) return this.callFunction(body, args);
    const output = outputOf(words, this.input, this);
    this.printed = bounded(this.printed + (output ?? ""));
    if (output !== undefined) return SUCCESS;
    const status = this.builtIn(program, args);
    if (status) return status;
    this.external(program === "xargs" ? [...args, ...this.input.split(/\s+/).filter(Boolean)] : words);
    const question = `${words.join(" ")} < ${this.input}`;
    this.printed += `${unknown(question)}\n`;
    return () => this.walk.maybe(question);
  }

  private callFunction(body: SyntaxNode, args: readonly string[]): Status {
    const outer = { args: this.args, hidden: this.hidden };
    Object.assign(this, { args, hidden: new Map() });
    const status = this.run(body);
    for (const [name, values] of this.hidden) this.variables.set(name, values);
    Object.assign(this, outer);
    if (this.jump !== "return") return status;
    this.jump = undefined;
    return () => this.walk.maybe(`return at ${body.pos} ${args}`);
  }

  private builtIn(program: string, args: readonly string[]): Status | undefined {
    switch (program) {
      case "[":
      case "test":
        return () => testHolds(program === "[" ? args.slice(0, -1) : args, this);
      case "exit":
      case "return":
      case "break":
      case "continue":
        if (program === "exit" && Number(args[0]) > 0) throw FAILED;
        this.jump = program;
        return SUCCESS;
      case "popd":
        this.cwd = this.variables.get("OLDPWD")?.[0] ?? this.cwd;
        return SUCCESS;
      case "cd":
      case "pushd":
        this.variables.set("OLDPWD", [this.cwd]);
        this.cwd = this.pathOf(args.at(-1) ?? ".") ?? this.cwd;
        return SUCCESS;
      case "set":
        if (args.includes("--")) this.args = args.slice(args.indexOf("--") + 1);
        return SUCCESS;
      case "shift":
        this.args = this.args?.slice(Number(args[0] ?? 1));
        return SUCCESS;
      case "read":
      case "mapfile":
      case "unset":
        for (const name of args) this.variables.delete(name);
        return undefined;
      case "eval":
        this.runText(args.join(" "));
        return SUCCESS;
      case "true":
      case "false":
      case ":":
      case "export":
      case "local":
        return () => program !== "false";
      default:
        return undefined;
    }
  }

  private external(words: readonly string[]): void {
    const settled = words.map((word) => this.walk.settled(word));
    const start = settled.findIndex(
      (word, at) => PROGRAM.test(word) && /^(?:run|execute)$/.test(settled[at + 1] ?? ""),
    );
    if (start >= 0) this.noteLaunch(settled.slice(0, start).join("\n"), settled.slice(start + 2));
    else this.repository.enter(words, this);
  }

  /** `launcher` has the words before the program, one a line. */
  private noteLaunch(launcher: string, args: readonly string[]): void {
    const { walk, site, isWindows, assumedFolder } = this;
    const variables = new Map(this.variables);
    // What `env` sets, and the folder that `uv run` changes to.
    for (const [, name = "", value = ""] of launcher.matchAll(/^(\w+)=(.*)/gm)) variables.set(name, [value]);
    const cwd = this.pathOf(/^--directory[\n=](.*)/m.exec(launcher)?.[1] ?? ".") ?? this.cwd;
    const variable = (name: string): string => walk.settled(variables.get(name)?.[0] ?? "");
    walk.found.push({ args, cwd, site, isWindows, assumedFolder, variable });
  }
}

function hasTest(node: SyntaxNode): boolean {
  let isFound =
    /^(?:Case|TestCommand)$/.test(node.type) ||
    (node.type === "Word" && /^(?:\[|test|grep|continue)$/.test(node.value));
  forEachChild(node, (child) => {
    isFound ||= hasTest(child);
  });
  return isFound;
}
