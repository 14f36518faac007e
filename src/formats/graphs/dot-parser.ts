// The grammar that DOT and dagitty share. The DOT parsers on npm reject files that Graphviz accepts (`a, b -> c`,
// attributes in a brace group, a comment inside an edge) and read no dagitty, so one small parser serves both.
import { InputError } from '../../model/input-error.js';
import { quoteCell } from '../tables/cells.js';
import { tokenReader, type Dialect, type Token } from './dot-tokens.js';
import { MAX_NODES, tooLarge } from './file-graph.js';

/** Keys are in lower case. An attribute without a value, such as dagitty's `exposure`, has an empty one. */
export type Attributes = ReadonlyMap<string, string>;

export interface Drawing {
  /** In order of first mention. */
  readonly nodes: Map<string, Map<string, string>>;
  readonly edges: DrawnEdges[];
}

/** Edges between every node on the left and every node on the right. */
export interface DrawnEdges {
  readonly left: readonly string[];
  readonly right: readonly string[];
  readonly mark: string;
  readonly attributes: Attributes;
  readonly line: number;
}

interface Scope {
  /** The defaults that were set in this scope itself. */
  readonly own: { node?: Attributes; edge?: Attributes };
  node: Attributes;
  edge: Attributes;
  readonly members: Set<string>;
  /** A subgraph that is opened again keeps its nodes and its defaults. */
  readonly subgraphs: Map<string, Scope>;
  readonly depth: number;
}

const MAX_DEPTH = 100;
/** A brace group mentions all of its nodes, each time that it is opened. */
const MAX_MENTIONS = 4_000_000;
const GRAPH_KEYWORD = { dot: /^(di)?graph$/i, dagitty: /^(dag|pdag|mag|pag|(di)?graph)$/i };
/** Only these say anything about the graph. Dropping the others keeps defaults cheap to copy. */
const MEANINGFUL = /^(shape|label|name|dir|arrowhead|arrowtail|style|weight|beta|exposure|e|source)$/;

export function parseDrawing(text: string, file: string, dialect: Dialect): Drawing {
  return new Parser(tokenReader(text, file, dialect), file, dialect).graph();
}

function merged(defaults: Attributes, given?: Attributes): Attributes {
  return given?.size ? new Map([...defaults, ...given]) : defaults;
}

class Parser {
  private readonly drawing: Drawing = { nodes: new Map(), edges: [] };
  private token: Token;
  private mentions = 0;

  constructor(
    private readonly nextToken: () => Token,
    private readonly file: string,
    private readonly dialect: Dialect,
  ) {
    this.token = nextToken();
  }

  graph(): Drawing {
    const scope: Scope = {
      own: {},
      node: new Map(),
      edge: new Map(),
      members: new Set(),
      subgraphs: new Map(),
      depth: 0,
    };
    this.acceptWord(/^strict$/i);
    if (this.acceptWord(GRAPH_KEYWORD[this.dialect])) {
      if (this.atName()) this.name();
      this.group(scope);
    } else if (this.dialect === 'dagitty') {
      while (this.token.kind !== 'end') this.statement(scope);
    } else {
      throw this.expected("'digraph'");
    }
    this.accept(';');
    if (this.token.kind !== 'end') throw this.expected('the end of the file after one graph');
    return this.drawing;
  }

  private group(outer: Scope, name?: string): string[] {
    if (outer.depth === MAX_DEPTH) throw this.expected(`at most ${MAX_DEPTH} braces inside each other`);
    const earlier = name === undefined ? undefined : outer.subgraphs.get(name);
    const scope: Scope = {
      own: earlier?.own ?? {},
      node: merged(outer.node, earlier?.own.node),
      edge: merged(outer.edge, earlier?.own.edge),
      members: earlier?.members ?? new Set(),
      subgraphs: earlier?.subgraphs ?? new Map<string, Scope>(),
      depth: outer.depth + 1,
    };
    if (name !== undefined) outer.subgraphs.set(name, scope);
    this.require('{');
    while (!this.accept('}')) this.statement(scope);
    this.mention(1 + scope.members.size);
    for (const member of scope.members) outer.members.add(member);
    return [...scope.members];
  }

  private statement(scope: Scope): void {
    if (this.accept(';') || this.accept(',')) return;
    const keyword = this.dialect === 'dot' ? this.acceptWord(/^(node|edge|graph)$/i)?.toLowerCase() : undefined;
    if (keyword) {
      if (!this.atSign('[')) throw this.expected(`'[' after '${keyword}' (a node of that name needs double quotes)`);
      const attributes = this.attributes();
      if (keyword !== 'node' && keyword !== 'edge') return;
      scope[keyword] = merged(scope[keyword], attributes);
      scope.own[keyword] = merged(scope.own[keyword] ?? attributes, attributes);
      return;
    }
    let left = this.nodes(scope);
    const first = left;
    let chain: Omit<DrawnEdges, 'attributes'>[] = [];
    const finishChain = (attributes: Attributes) => {
      const all = merged(scope.edge, attributes);
      for (const link of chain) this.drawing.edges.push({ ...link, attributes: all });
      if (left === first)
        for (const name of first) for (const [key, value] of attributes) this.drawing.nodes.get(name)!.set(key, value);
      chain = [];
    };
    // dagitty lets a chain go on after attributes: `x [exposure] -> y`.
    do {
      while (this.token.kind === 'edge') {
        const { text: mark, line } = this.advance();
        const right = this.nodes(scope);
        chain.push({ left, right, mark, line });
        left = right;
      }
      finishChain(this.attributes());
    } while (this.atEdge());
  }

  /** A brace group or a list of names. A setting such as `rankdir=LR` gives none. */
  private nodes(scope: Scope): string[] {
    if (this.dialect === 'dot' && this.acceptWord(/^subgraph$/i)) {
      return this.group(scope, this.atName() ? this.name() : undefined);
    }
    if (this.atSign('{')) return this.group(scope);
    const names: string[] = [];
    do {
      const name = this.name();
      if (this.accept('=')) {
        this.name();
        break;
      }
      // A port says where on the node the edge is drawn.
      while (this.accept(':')) this.name();
      if (!this.drawing.nodes.has(name)) this.drawing.nodes.set(name, new Map(scope.node));
      if (this.drawing.nodes.size > MAX_NODES) throw tooLarge(this.file, MAX_NODES, 'nodes');
      this.mention(1);
      scope.members.add(name);
      names.push(name);
    } while (this.dialect === 'dot' && this.accept(',') && this.atName());
    return names;
  }

  private mention(nodes: number): void {
    if ((this.mentions += nodes) > MAX_MENTIONS) throw tooLarge(this.file, MAX_MENTIONS, 'mentions of nodes');
  }

  private attributes(): Attributes {
    const attributes = new Map<string, string>();
    while (this.accept('[')) {
      while (!this.accept(']')) {
        const key = this.name().toLowerCase();
        const value = this.accept('=') ? this.name() : '';
        if (MEANINGFUL.test(key)) attributes.set(key, value);
        if (!this.accept(',')) this.accept(';');
      }
    }
    return attributes;
  }

  private name(): string {
    if (!this.atName()) throw this.expected(this.token.kind === 'end' ? 'a name or a closing bracket' : 'a name');
    let { text } = this.advance();
    while (this.accept('+')) {
      if (this.token.kind !== 'string') throw this.expected("quoted text after '+'");
      text += this.advance().text;
    }
    return text;
  }

  private atName(): boolean {
    return this.token.kind === 'word' || this.token.kind === 'string';
  }

  private atEdge(): boolean {
    return this.token.kind === 'edge';
  }

  private atSign(sign: string): boolean {
    return this.token.kind === 'sign' && this.token.text === sign;
  }

  private accept(sign: string): boolean {
    return this.atSign(sign) && Boolean(this.advance());
  }

  private acceptWord(pattern: RegExp): string | undefined {
    return this.token.kind === 'word' && pattern.test(this.token.text) ? this.advance().text : undefined;
  }

  private require(sign: string): void {
    if (!this.accept(sign)) throw this.expected(`'${sign}'`);
  }

  private advance(): Token {
    const { token } = this;
    this.token = this.nextToken();
    return token;
  }

  private expected(what: string): InputError {
    const found = this.token.kind === 'end' ? 'the file ends' : `found ${quoteCell(this.token.text)}`;
    return new InputError(`${this.file}, line ${this.token.line}: expected ${what}, but ${found}.`);
  }
}
