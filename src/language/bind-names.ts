// Ties each name in the tree to what declares it. It evaluates nothing, so it stays quick however large the loops are.
import type { Finding, Span } from '../model/model.js';
import type { Binding } from './binding.js';
import { CONSTANTS, FUNCTIONS, isFunctionName } from './builtin-names.js';
import { DeclaredNames } from './declared-names.js';
import { LIMITS } from './limits.js';
import { closestName, elementName, quoteName } from './names.js';
import { error, quote, replaceWith } from './problem.js';
import type { Call, Index, Indexed, Loop, Name, Statement, Target } from './syntax/tree.js';

export interface Names {
  /** All but the local ones, in the order of their declarations. */
  readonly globals: readonly Binding[];
  /** Every name in the text that is not a keyword, bound or not. */
  readonly occurrences: readonly Name[];
  /** The paths in `load` and `onnx`, with their quotes in the span. */
  readonly paths: readonly (Span & { readonly text: string })[];
  /** Statements with a wrong name, which are not to be evaluated. */
  readonly faulty: ReadonlySet<Statement>;
  readonly findings: readonly Finding[];
}

export function bindNames(statements: readonly Statement[]): Names {
  return new Binder(statements);
}

class Binder extends DeclaredNames implements Names {
  readonly paths: Names['paths'][number][] = [];
  private readonly locals = new Map<string, Binding | undefined>();

  constructor(statements: readonly Statement[]) {
    super(statements);
    for (this.statement of statements) this.within(this.statement.loops, () => this.bindStatement());
  }

  private bindStatement(): void {
    const { statement } = this;
    const targets = (list: readonly Target[]) => list.forEach((target) => this.element(target, target.name, 'latent'));
    if ('names' in statement) {
      for (const { indices } of statement.names) this.expressions(indices);
      const { domain } = statement;
      if (domain?.kind === 'interval') this.expressions([domain.low, domain.high]);
      if (domain?.kind === 'set') this.expressions(domain.values);
    }
    if ('target' in statement) this.expressions(statement.target.indices);
    if ('targets' in statement) targets(statement.targets);
    if (statement.kind === 'factor') targets(statement.members);
    if (statement.kind === 'edge') {
      for (const parent of statement.parents) this.element(parent, parent.name, 'parent');
      targets(statement.children);
    }
    if (statement.kind === 'where') {
      this.expressions([...new Set(statement.comparisons.flatMap(({ left, right }) => [left, right]))]);
    }
    if (statement.kind === 'broken') for (const name of statement.mentions) this.use(name, this.lookUp(name.text));
    if ('value' in statement) {
      const parameters = ('parameters' in statement && statement.parameters) || [];
      this.within(parameters, () => this.expression(statement.value));
    }
  }

  private within(variables: readonly (Loop | Name)[], bind: () => void): void {
    const hidden = new Map<string, Binding | undefined>();
    for (const variable of variables) {
      if ('from' in variable) this.expressions([variable.from, variable.to]);
      const name = 'from' in variable ? variable.variable : variable;
      if (hidden.has(name.text))
        this.fail(error('duplicate-name', `${quote(name.text)} is listed twice. Rename one.`, name));
      else hidden.set(name.text, this.locals.get(name.text));
      this.locals.set(name.text, { kind: 'local', name, statements: [this.statement], uses: [] });
      this.use(name, this.locals.get(name.text));
    }
    bind();
    for (const [name, outer] of hidden) this.locals.set(name, outer);
  }

  private expressions(list: readonly Index[], inIndex = false): void {
    for (const expression of list) this.expression(expression, inIndex);
  }

  private expression(node: Index, inIndex = false): void {
    switch (node.kind) {
      case 'name':
        return this.value(node, 'value', inIndex);
      case 'call':
        this.callee(node);
        return this.within(node.loops, () => this.expressions(node.operands, inIndex));
      case 'indexed':
        if (node.base.kind === 'name') return this.element(node, node.base, 'value');
        this.expression(node.base, inIndex);
        return this.expressions(node.indices, true);
      case 'range':
        return this.expressions(
          [node.from, node.to].filter((bound) => bound !== undefined),
          inIndex,
        );
      case 'chain':
        this.expression(node.first, inIndex);
        return node.rest.forEach(({ operand }) => this.expression(operand, inIndex));
      case 'matrix':
        return node.rows.forEach((row) => this.expressions(row, inIndex));
      case 'string':
        return void this.paths.push(node);
      case 'negate':
      case 'transpose':
      case 'group':
        return this.expression(node.operand, inIndex);
    }
  }

  /** An imported graph may have a node called `z[1]` and no array z. */
  private element(node: Target | Indexed, name: Name, role: Role): void {
    if (node.indices.length > 0 && !this.lookUp(name.text)) {
      const digits = node.indices.map((index) => (index.kind === 'number' ? index.text : '?'));
      node.binding = this.values.get(elementName(name.text, digits));
      if (node.binding) return this.use({ ...name, end: node.end }, node.binding);
    }
    this.value(name, role, false, node.indices.length > 0);
    this.expressions(node.indices, true);
  }

  private value(name: Name, role: Role, inIndex: boolean, indexed = false): void {
    const binding = this.lookUp(name.text);
    const isBuiltIn = role === 'value' && (CONSTANTS.has(name.text) || (inIndex && name.text === 'end'));
    // An observed name is never a value, so it does not hide `e`.
    this.use(name, binding?.kind === 'observe' && isBuiltIn ? undefined : binding);
    if (binding || isBuiltIn) return;
    if (role === 'value' && isFunctionName(name.text)) {
      const message = `'${name.text}' is a function. Call it as ${FUNCTIONS[name.text].usage}.`;
      return this.fail(error('wrong-kind', message, name));
    }
    if (/^inf(inity)?$/i.test(name.text) && 'names' in this.statement) {
      const advice = "Leave out the domain for the whole real line, and add 'where x > 0' for half of it.";
      return this.fail(error('bad-domain', `An interval needs finite ends. ${advice}`, name));
    }
    const locals = [...this.locals.values()].flatMap((local) => (local ? [local.name.text] : []));
    const others = role === 'value' ? [...locals, ...CONSTANTS.keys()] : this.factors.keys();
    const advice = inIndex ? `Declare it, or end the statement with 'for ${name.text} in 1..3'.` : 'Declare it first.';
    this.unknown(name, () => [...this.values.keys(), ...others], advice, { role: inIndex ? 'index' : role, indexed });
  }

  private callee({ callee }: Call): void {
    const binding = this.lookUp(callee.text);
    const isCallable = binding?.kind === 'function' || binding?.kind === 'broken';
    const isBuiltIn = !isCallable && isFunctionName(callee.text);
    this.use(callee, isBuiltIn ? undefined : binding);
    if (isCallable || isBuiltIn) return;
    if (binding || CONSTANTS.has(callee.text)) {
      const message = `${quote(callee.text)} is not a function. Write ${callee.text} * (...) for a product, or ${callee.text}[...] for an element.`;
      return this.fail(error('wrong-kind', message, callee));
    }
    const functions = () => this.globals.filter(({ kind }) => kind === 'function').map(({ name }) => name.text);
    const advice = `Define it, as in 'let ${callee.text}(x) = ...'.`;
    this.unknown(callee, () => [...functions(), ...Object.keys(FUNCTIONS)], advice, { role: 'function' });
  }

  private unknown(name: Name, candidates: () => string[], advice: string, use: Omit<UnknownName, 'name'>): void {
    if (this.findings.length > LIMITS.findings) return void this.faulty.add(this.statement);
    const meant = closestName(name.text, candidates());
    const message = `Unknown ${use.role === 'function' ? 'function' : 'name'} ${quote(name.text)}. ${meant ? `Did you mean ${quote(meant)}?` : advice}`;
    const unknown: UnknownName = { name: name.text, ...use };
    this.fail(error('unknown-name', message, name, { unknown, ...(meant && replaceWith(name, quoteName(meant))) }));
  }

  private lookUp(name: string): Binding | undefined {
    return this.locals.get(name) ?? this.global(name);
  }
}

/** What could stand in a name's place: only a latent, a latent or an action, or any value. */
type Role = 'latent' | 'parent' | 'value';

/** The `data.unknown` of an `unknown-name` finding. */
export interface UnknownName {
  readonly name: string;
  readonly role: Role | 'index' | 'function';
  readonly indexed?: boolean;
}
