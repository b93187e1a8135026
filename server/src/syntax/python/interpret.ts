// Steps through the outline of a Python program, to learn what it imports and which folders it adds to sys.path first.
// Nothing is run. What depends on an unknown value is stepped through too, and is marked as uncertain.
import { assignToLibrary, callLibrary, isSearchState, loseTrack, type Process } from "./effects.ts";
import { evaluate, itemsOf, operate, type Scope } from "./evaluate.ts";
import { type Import, importsIn, isPopular } from "./imports.ts";
import { changesSearch, globalsSetIn, type Statement } from "./outline.ts";
import { type PythonNode, parsePython } from "./tree.ts";
import { fieldOf, type Machine, Stop, textOf, truthOf, type Value } from "./values.ts";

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
/** No path or list of folders is longer. A loop that doubles a value would fill the memory. */
const MAX_LENGTH = 4096;

/** Gives the reason if the program stops before its end. */
export function interpret(program: Program, process: Process): Stop | undefined {
  return new Interpreter(program, process).run();
}

class Interpreter implements Scope {
  readonly machine: Machine;
  private readonly globals = new Map<string, Value>();
  private variables = this.globals;
  private readonly uncalled = new Set<PythonNode>();
  /** The variables that some function sets through `global`, at a time that we may not see. */
  private readonly unsteady = new Set<string>();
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

  run(): Stop | undefined {
    let stop: Stop | undefined;
    try {
      for (const { text, imports } of this.program.outline) {
        if (imports) this.import(imports);
        else this.runText(text);
      }
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      stop = error;
    }
    // Code that we have not seen may call these.
    for (const definition of this.uncalled) this.perhaps(() => void this.enter(definition, undefined, new Map()));
    if (this.steps > MAX_STEPS) loseTrack(this.process);
    return stop;
  }

  read(name: string): Value {
    if (this.unsteady.has(name) || this.steps > MAX_STEPS) return undefined;
    if (this.variables.has(name)) return this.variables.get(name);
    return this.globals.has(name) ? this.globals.get(name) : { name };
  }

  write(name: string, value: Value): void {
    // The outline has no statement that changes sys.path under another name.
    if (name !== "path" && fieldOf(value, "name") !== "sys" && isSearchState(value)) loseTrack(this.process);
    this.steps++;
    const length = Array.isArray(value) ? value.length : (textOf(value)?.length ?? 0);
    this.variables.set(name, length > MAX_LENGTH ? undefined : value);
  }

  call(callee: Value, args: readonly Value[], keywords: ReadonlyMap<string, Value>): Value {
    const [definition, name = ""] = [fieldOf(callee, "definition"), fieldOf(callee, "name")];
    if (definition) return this.enter(definition, args, keywords);
    if (/^inspect\.get(?:source|abs)?file$/.test(name) && fieldOf(args[0], "name") === "frame")
      return this.program.file;
    return callLibrary({ name, args, keywords, isCertain: this.isSure }, this.process);
  }

  skip({ text }: PythonNode): undefined {
    if (changesSearch(text)) loseTrack(this.process);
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

  /** Gives false if the project lacks a module that is not likely to be installed either. */
  private import(requests: readonly Import[]): boolean {
    // A method, or a function that is handed on, may have been called unseen.
    const isCertain = this.isSure && ![...this.uncalled].some(({ text }) => changesSearch(text));
    const results = requests.map((request) => {
      const maySucceed = this.process.import(request, isCertain) || isPopular(request.module);
      for (const [variable, name] of request.bindings) this.write(variable, { name });
      return maySucceed;
    });
    return results.every(Boolean);
  }

  private runText(text: string): void {
    const { root } = parsePython(text);
    if (root) this.runAll(root.children);
    else loseTrack(this.process);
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
        return this.within(node);
      case "BreakStatement":
        return "break";
      case "ContinueStatement":
        return "continue";
      case "ReturnStatement":
        return { returned: children.length > 2 ? undefined : evaluate(second, this) };
      case "RaiseStatement":
        evaluate(second, this);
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
        for (const name of globalsSetIn(text)) this.unsteady.add(name);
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

  private within({ text, children }: PythonNode): Jump {
    for (const [index, part] of children.slice(0, -1).entries()) {
      if (children[index - 1]?.text === "as") this.bind([part], undefined);
      else evaluate(part, this);
    }
    const body = (): Jump => this.runAll(children.slice(-1));
    return /^with +[\w.]*(?:suppress|raises)/.test(text) ? this.perhaps(body) : body();
  }

  private attempt(parts: readonly PythonNode[]): Jump {
    const bodies = parts.filter(({ type }) => type === "Body");
    if (!parts.some(({ type }) => type === "except")) return this.runAll(bodies);
    const [tried, handler] = bodies as [PythonNode, PythonNode];
    const requests = bodies.length === 2 && changesSearch(handler.text) && importsIn(tried.text.slice(1).trim());
    // A handler that adds a folder and imports again is no guard.
    if (requests) {
      let maySucceed = true;
      this.guarded(() => {
        maySucceed = this.import(requests);
        return undefined;
      });
      return maySucceed ? this.perhaps(() => this.step(handler)) : this.step(handler);
    }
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
    const operators = parts.filter(({ type }) => type === "AssignOp" || type === "UpdateOp");
    const ends = operators.map((operator) => parts.indexOf(operator));
    if (ends.length === 0) return;
    const values = itemsOf(parts.slice((ends.at(-1) as number) + 1), this);
    const given = values?.length === 1 ? values[0] : values;
    for (const [index, { text }] of operators.entries()) {
      const targets = parts.slice((ends[index - 1] ?? -1) + 1, ends[index]).filter(({ type }) => type !== "TypeDef");
      this.bind(targets, text === "=" ? given : operate(evaluate(targets[0], this), text.slice(0, -1), given));
    }
  }

  private bind(targets: readonly PythonNode[], value: Value): void {
    const isUnpacked = Array.isArray(value) && value.length === targets.length;
    for (const [index, { type, text, children }] of targets.entries()) {
      const own = targets.length === 1 ? value : isUnpacked ? value[index] : undefined;
      if (type === "VariableName" && text !== "__path__") this.write(text, own);
      else if (type === "VariableName" || type === "MemberExpression") {
        const [, owner = "", keys = ""] = /^(\w+)([\w.]*)/.exec(text) ?? [];
        const holder = this.read(owner);
        if (Array.isArray(holder)) this.write(owner, undefined);
        else assignToLibrary(`${fieldOf(holder, "name")}${keys}`, own, this.process);
      } else this.bind(children, children.length > 1 ? own : undefined);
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
