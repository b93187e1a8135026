// Steps through the outline of a Python program, to learn what it imports and which folders it adds to sys.path first.
// Nothing is run. What depends on an unknown value is stepped through too, and is marked as uncertain.
import { evaluate, itemsOf, type Scope } from "./evaluate.ts";
import { type Import, importsIn } from "./imports.ts";
import type { Statement } from "./outline.ts";
import { type PythonNode, parsePython } from "./tree.ts";
import { absolute, callFunction, fieldOf, type Machine, Stop, truthOf, type Value } from "./values.ts";

/** What the interpreter tells of a program, in the order in which it happens. */
export interface Process {
  readonly machine: Machine;
  import(request: Import, isCertain: boolean): void;
  /** `runpy.run_path`, or a module that is loaded by its path. */
  load(path: string, isCertain: boolean): void;
  /** Undefined for a folder that is not known, after which any import may succeed. */
  addFolder(path: string | undefined, at: "start" | "end"): void;
}

export interface Program {
  readonly outline: readonly Statement[];
  /** `__file__`. Unset for inline code. */
  readonly file?: string;
  readonly isMain: boolean;
  readonly isCertain: boolean;
}

type Jump = "break" | "continue" | { readonly returned: Value } | undefined;

const MAX_STEPS = 5000;
const MAX_CALL_DEPTH = 10;
const LOADS_UNSEEN = /^(?:exec|__path__\.\w+|sys\.(?:meta_path\.\w+|modules\.(?:setdefault|update)))$/;

/** Gives false if the program stops before its end. */
export function interpret(program: Program, process: Process): boolean {
  return new Interpreter(program, process).run();
}

class Interpreter implements Scope {
  readonly machine: Machine;
  private readonly globals = new Map<string, Value>();
  private variables = this.globals;
  private readonly uncalled = new Set<PythonNode>();
  private isCertain: boolean;
  /** A `return`, `break` or `continue` may have been taken. */
  private mayHaveJumped = false;
  private steps = 0;
  private depth = 0;

  constructor(
    private readonly program: Program,
    private readonly process: Process,
  ) {
    this.machine = process.machine;
    this.isCertain = program.isCertain;
    this.globals.set("__file__", program.file).set("__name__", program.isMain ? "__main__" : "module");
  }

  run(): boolean {
    let hasEnded = true;
    try {
      for (const { text, imports } of this.program.outline) {
        if (imports) this.import(imports);
        else this.runText(text);
      }
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      hasEnded = false;
    }
    // Code that we have not seen may call these.
    for (const definition of this.uncalled) this.perhaps(() => void this.enter(definition, undefined, new Map()));
    if (this.steps > MAX_STEPS) this.process.addFolder(undefined, "start");
    return hasEnded;
  }

  read(name: string): Value {
    if (this.variables.has(name)) return this.variables.get(name);
    return this.globals.has(name) ? this.globals.get(name) : { name };
  }

  write(name: string, value: Value): void {
    this.variables.set(name, value);
  }

  call(callee: Value, args: readonly Value[], keywords: ReadonlyMap<string, Value>): Value {
    const [definition, name = ""] = [fieldOf(callee, "definition"), fieldOf(callee, "name")];
    if (definition) return this.enter(definition, args, keywords);
    if (name === "sys.path.insert") this.addFolders([args[1]], "start");
    else if (name === "sys.path.append" || name === "site.addsitedir") this.addFolders([args[0]], "end");
    else if (name === "sys.path.extend") this.addFolders(args[0], "end");
    else if (LOADS_UNSEEN.test(name)) this.addFolders(undefined, "start");
    else if (name === "runpy.run_path") this.load(args[0]);
    else if (name === "importlib.util.spec_from_file_location") this.load(args[1]);
    else return callFunction(name, args, this.machine);
    return undefined;
  }

  perhaps(work: () => Jump): undefined {
    const before = new Map(this.variables);
    this.guarded(work);
    this.forgetChangesSince(before);
  }

  /** As `perhaps`, but the variables keep what it gives them. */
  private guarded(work: () => Jump): void {
    const wasCertain = this.isCertain;
    this.isCertain = false;
    try {
      if (work()) this.mayHaveJumped = true;
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
    }
    this.isCertain = wasCertain;
  }

  private forgetChangesSince(before: ReadonlyMap<string, Value>): void {
    for (const [name, value] of this.variables) if (before.get(name) !== value) this.write(name, undefined);
  }

  private get isSure(): boolean {
    return this.isCertain && !this.mayHaveJumped && this.steps <= MAX_STEPS;
  }

  private import(requests: readonly Import[]): void {
    for (const request of requests) {
      this.process.import(request, this.isSure);
      for (const [variable, name] of request.bindings) this.write(variable, { name });
    }
  }

  private load(file: Value): void {
    const path = absolute(file, this.machine);
    if (path) this.process.load(path, this.isSure);
    else this.addFolders(undefined, "start");
  }

  private addFolders(folders: Value, at: "start" | "end"): void {
    for (const folder of Array.isArray(folders) ? folders : [undefined])
      this.process.addFolder(absolute(folder, this.machine), at);
  }

  private runText(text: string): void {
    const { root } = parsePython(text);
    if (root) this.runAll(root.children);
    else this.addFolders(undefined, "start");
  }

  private runAll(statements: readonly PythonNode[]): Jump {
    for (const statement of statements) {
      const jump = this.steps++ > MAX_STEPS ? "break" : this.step(statement);
      if (jump) return jump;
    }
    return undefined;
  }

  private step(node: PythonNode): Jump {
    const { children, text } = node;
    const [, second] = children;
    switch (node.type) {
      case "Body":
      case "StatementGroup":
        return this.runAll(children);
      case "DecoratedStatement":
        return this.runAll(children.slice(-1));
      case "IfStatement":
        return this.branch(children);
      case "ForStatement":
      case "WhileStatement":
        return this.loop(children);
      case "TryStatement":
        return this.attempt(children);
      case "WithStatement":
        if (/^with +[\w.]*suppress/.test(text)) return this.perhaps(() => this.runAll(children.slice(-1)));
        return this.runAll(children.slice(-1));
      case "BreakStatement":
        return "break";
      case "ContinueStatement":
        return "continue";
      case "ReturnStatement":
        return { returned: children.length > 2 ? undefined : evaluate(second, this) };
      case "RaiseStatement":
        throw new Stop();
      case "AssertStatement":
        if (truthOf(evaluate(second, this)) === false) throw new Stop();
        break;
      case "ImportStatement":
        this.import(importsIn(text) ?? []);
        break;
      case "ExpressionStatement":
        itemsOf(children, this);
        break;
      case "AssignStatement":
      case "UpdateStatement":
        this.assign(children);
        break;
      case "FunctionDefinition":
        this.write(children.find(({ type }) => type === "VariableName")?.text ?? "", { definition: node });
        this.uncalled.add(node);
        break;
      default:
        // A class or a `match`.
        for (const child of children) this.perhaps(() => this.step(child));
    }
    return undefined;
  }

  /** `if condition body`, any number of `elif condition body`, and perhaps `else body`. */
  private branch([keyword, condition, body, ...rest]: readonly PythonNode[]): Jump {
    if (!body) return keyword && condition && this.step(condition);
    const holds = truthOf(evaluate(condition, this));
    if (holds !== undefined) return holds ? this.step(body) : this.branch(rest);
    this.perhaps(() => this.step(body));
    return this.perhaps(() => this.branch(rest));
  }

  private attempt(parts: readonly PythonNode[]): Jump {
    if (!parts.some(({ type }) => type === "except")) return this.runAll(parts.filter(({ type }) => type === "Body"));
    for (const [index, part] of parts.entries()) {
      if (part.type !== "Body") continue;
      if (index === 1) this.guarded(() => this.step(part));
      else this.perhaps(() => this.step(part));
    }
    return undefined;
  }

  private loop(parts: readonly PythonNode[]): Jump {
    const bodyAt = parts.findIndex(({ type }) => type === "Body");
    const body = parts[bodyAt] as PythonNode;
    const before = new Map(this.variables);
    const { mayHaveJumped } = this;
    let jump: Jump;
    for (const isTaken of this.turnsOf(parts.slice(0, bodyAt))) {
      // The second turn starts from what the first has made unknown, and so stands for all the later ones.
      if (isTaken === undefined) for (const _ of [1, 2]) this.perhaps(() => this.step(body));
      else jump = this.step(body);
      if (isTaken === undefined || (jump && jump !== "continue")) break;
    }
    const isInDoubt = this.mayHaveJumped;
    if (isInDoubt) this.forgetChangesSince(before);
    // Only a `return` leads further than the end of the loop.
    if (!/\breturn\b/.test(body.text)) this.mayHaveJumped = mayHaveJumped;
    if (typeof jump === "object") return jump;
    const otherwise = (): Jump => this.runAll(parts.slice(bodyAt + 2));
    return jump === "break" ? undefined : isInDoubt ? this.perhaps(otherwise) : otherwise();
  }

  /** True for each turn of a loop that is taken, and undefined where it is not known how many more there are. */
  private *turnsOf(head: readonly PythonNode[]): Generator<true | undefined> {
    const keywordAt = head.findIndex(({ type }) => type === "in");
    if (keywordAt < 0) {
      for (let holds: boolean | undefined = true; holds !== false; ) {
        holds = truthOf(evaluate(head[1], this));
        if (holds !== false) yield holds;
      }
      return;
    }
    const sources = head.slice(keywordAt + 1);
    const items = sources.length === 1 ? evaluate(sources[0], this) : itemsOf(sources, this);
    for (const item of Array.isArray(items) ? items : [undefined]) {
      this.bind(head.slice(1, keywordAt), item);
      yield Array.isArray(items) || undefined;
    }
  }

  private assign(parts: readonly PythonNode[]): void {
    const operatorAt = parts.findLastIndex(({ type }) => type === "AssignOp" || type === "UpdateOp");
    if (operatorAt < 0) return;
    const targets = parts.slice(0, operatorAt).filter(({ type }) => type !== "TypeDef");
    const values = itemsOf(parts.slice(operatorAt + 1), this);
    const value = values?.length === 1 ? values[0] : values;
    const isPlain = parts[operatorAt]?.text === "=";
    const [, owner = "", key] = /^(\w+)(?:\.(\w+))?/.exec(targets[0]?.text ?? "") ?? [];
    const isOfSys = fieldOf(this.read(owner), "name") === "sys";
    if (isOfSys && key === "path") this.addFolders(value, isPlain ? "start" : "end");
    else if ((isOfSys && key === "modules") || owner === "__path__") this.addFolders(undefined, "start");
    else this.bind(targets, isPlain ? value : undefined);
  }

  private bind(targets: readonly PythonNode[], value: Value): void {
    for (const { type, text, children } of targets) {
      if (type === "VariableName") this.write(text, targets.length === 1 ? value : undefined);
      else if (type !== "MemberExpression") this.bind(children, undefined);
    }
  }

  /** `args` is unset for a call that we have not seen. */
  private enter(
    definition: PythonNode,
    args: readonly Value[] | undefined,
    keywords: ReadonlyMap<string, Value>,
  ): Value {
    this.uncalled.delete(definition);
    if (this.depth >= MAX_CALL_DEPTH) return undefined;
    const parts = definition.children.find(({ type }) => type === "ParamList")?.children ?? [];
    const locals = new Map<string, Value>();
    for (const [index, { type, text }] of parts.entries()) {
      if (type !== "VariableName" || parts[index - 1]?.type === "AssignOp") continue;
      const [operator, fallback] = parts.slice(index + (parts[index + 1]?.type === "TypeDef" ? 2 : 1));
      const isGiven = !args || locals.size < args.length || keywords.has(text) || operator?.type !== "AssignOp";
      const given = parts[index - 1]?.text.startsWith("*") ? undefined : (keywords.get(text) ?? args?.[locals.size]);
      locals.set(text, isGiven ? given : evaluate(fallback, this));
    }
    const { variables, mayHaveJumped, isCertain } = this;
    Object.assign(this, { variables: locals, isCertain: this.isSure, mayHaveJumped: false, depth: this.depth + 1 });
    try {
      const jump = this.runAll(definition.children.slice(-1));
      return typeof jump === "object" && !this.mayHaveJumped ? jump.returned : undefined;
    } finally {
      Object.assign(this, { variables, isCertain, mayHaveJumped, depth: this.depth - 1 });
    }
  }
}
