// The names that a model declares. Statements come in any order, so these are collected before any use is bound.
import type { Finding } from '../model/model.js';
import { describeKind, type Binding } from './binding.js';
import { CONSTANTS } from './builtin-names.js';
import { error, quote } from './problem.js';
import { ofKind, type Name, type Statement } from './syntax/tree.js';

export class DeclaredNames {
  readonly globals: Binding[] = [];
  readonly occurrences: Name[] = [];
  readonly faulty = new Set<Statement>();
  readonly findings: Finding[] = [];
  // Factors and observed values have names of their own, so `factor ball = ball[1..2]` and `observe x = x` are fine.
  protected readonly values = new Map<string, Binding>();
  protected readonly factors = new Map<string, Binding>();
  private readonly observed = new Map<string, Binding>();
  protected statement!: Statement;

  constructor(statements: readonly Statement[]) {
    for (this.statement of statements) this.declareAll();
    for (const broken of ofKind(statements, 'broken')) {
      this.statement = broken;
      for (const name of broken.declares) this.salvage(name, broken.keyword);
    }
  }

  protected global(name: string): Binding | undefined {
    return this.values.get(name) ?? this.factors.get(name) ?? this.observed.get(name);
  }

  protected use(name: Name, binding: Binding | undefined): void {
    name.binding = binding;
    binding?.uses.push(name);
    this.occurrences.push(name);
  }

  protected fail(finding: Finding): void {
    this.findings.push(finding);
    this.faulty.add(this.statement);
  }

  private declareAll(): void {
    const { statement } = this;
    if ('names' in statement) for (const { name } of statement.names) this.declare(name, statement.kind);
    if (!('target' in statement)) return;
    const kind = 'parameters' in statement && statement.parameters ? 'function' : statement.kind;
    if (kind === 'function' && statement.loops.length > 0) {
      this.fail(
        error('wrong-arguments', "A function has no 'for'. Make the loop variable a parameter.", statement.loops[0]),
      );
    }
    this.declare(statement.target.name, kind, statement.target.indices.length > 0);
  }

  private declare(name: Name, kind: Binding['kind'], isElement = false): void {
    const table = this.tableFor(kind);
    const known = table.get(name.text);
    const first = known?.statements[0];
    if (!known) {
      const binding = { kind, name, statements: [this.statement], uses: [] };
      table.set(name.text, binding);
      this.globals.push(binding);
      this.use(name, binding);
    } else if (isElement && known.kind === kind && first && 'target' in first && first.target.indices.length > 0) {
      known.statements.push(this.statement);
      this.use(name, known);
    } else {
      const message = `${quote(name.text)} is already declared as ${describeKind(known)}. Rename or remove one of them.`;
      this.findings.push(error('duplicate-name', message, name));
      this.use(name, undefined);
      if (kind !== 'latent' && kind !== 'action') this.faulty.add(this.statement);
    }
  }

  private salvage(name: Name, keyword?: string): void {
    const table = this.tableFor(keyword);
    const known = table.get(name.text);
    if (known) known.incomplete = true;
    else if (CONSTANTS.has(name.text)) return;
    else table.set(name.text, { kind: 'broken', name, statements: [this.statement], uses: [] });
    this.use(name, table.get(name.text));
  }

  private tableFor(kind?: string): Map<string, Binding> {
    return kind === 'factor' ? this.factors : kind === 'observe' ? this.observed : this.values;
  }
}
