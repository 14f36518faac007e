import type { IParserErrorMessageProvider, IToken } from 'chevrotain';
import { ExpressionParser, type Rule } from './expression-parser.js';
import { explainSyntaxError } from './syntax-errors.js';
import { K, nameOf, plainSpelling, T } from './tokens.js';
import type { Comparison, DomainSyntax, Loop, Name, Relation, Statement, StatementBody, Target } from './tree.js';

/** chevrotain's messages are cut down to what was expected; `explainSyntaxError` writes the sentence. */
const EXPECTED: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.LABEL ?? expected.name,
  buildNotAllInputParsedMessage: () => 'the end of the line',
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? 'an index',
  buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription ?? 'a name',
};

export class StatementParser extends ExpressionParser {
  /** Checking the grammar itself slows every start, so only a test asks for it. */
  constructor({ validate = false } = {}) {
    super([...Object.values(T), ...Object.values(K)], {
      maxLookahead: 1,
      skipValidations: !validate,
      errorMessageProvider: EXPECTED,
    });
    this.performSelfAnalysis();
  }

  /** Throws a `Problem` at the first error. */
  parse(tokens: IToken[], isEdge: boolean): Statement {
    this.input = tokens;
    this.nesting = 0;
    const statement = isEdge ? this.edge() : this.keywordStatement();
    if (this.errors.length > 0) throw explainSyntaxError(this.errors[0], tokens);
    return statement;
  }

  private edge: Rule<Statement> = this.RULE('edge', (): Statement => {
    const first = this.LA(1);
    const parents = this.SUBRULE(this.targets);
    this.CONSUME(T.Arrow);
    const children = this.SUBRULE2(this.targets);
    return { kind: 'edge', parents, children, loops: this.SUBRULE(this.loops), ...this.since(first) };
  });

  private keywordStatement: Rule<Statement> = this.RULE('keywordStatement', () => {
    const first = this.LA(1);
    let loops: Loop[] = [];
    const body = this.OR<StatementBody>([
      { ALT: () => this.SUBRULE(this.declaration) },
      { ALT: () => this.SUBRULE(this.graph) },
      { ALT: () => this.SUBRULE(this.tolerance) },
      {
        ALT: () => {
          const repeatable = this.OR2<StatementBody>([
            { ALT: () => this.SUBRULE(this.definition) },
            { ALT: () => this.SUBRULE(this.factor) },
            { ALT: () => this.SUBRULE(this.mechanism) },
            { ALT: () => this.SUBRULE(this.where) },
            { ALT: () => this.SUBRULE(this.claim) },
          ]);
          loops = this.SUBRULE(this.loops);
          return repeatable;
        },
      },
    ]);
    return { ...body, loops, ...this.since(first) };
  });

  private declaration: Rule<StatementBody> = this.RULE('declaration', () => ({
    kind: this.keyword(['latent', 'action']),
    names: this.SUBRULE(this.targets),
    domain: this.OPTION(() => this.SUBRULE(this.domain)),
  }));

  private domain: Rule<DomainSyntax> = this.RULE('domain', () => {
    const first = this.LA(1);
    const interval = (): DomainSyntax => {
      this.CONSUME(T.OpenRound);
      const low = this.SUBRULE(this.expression);
      this.CONSUME(T.Comma);
      const high = this.SUBRULE2(this.expression);
      this.CONSUME(T.CloseRound);
      return { kind: 'interval', low, high, ...this.since(first) };
    };
    const set = (): DomainSyntax => {
      this.CONSUME(T.OpenCurly);
      const values = this.list(this.index, 'a number');
      this.CONSUME(T.CloseCurly);
      return { kind: 'set', values, ...this.since(first) };
    };
    return this.OR<DomainSyntax>([
      {
        ALT: () => {
          this.CONSUME(K.in);
          const ERR_MSG = 'an open interval such as (0, 1) or a set such as {0, 1}';
          return this.OR2<DomainSyntax>({ ERR_MSG, DEF: [{ ALT: interval }, { ALT: set }] });
        },
      },
      {
        ALT: () => {
          this.CONSUME(K.onehot);
          const control = this.OPTION(() => [this.CONSUME(K.or), this.CONSUME(K.none)]) !== undefined;
          return { kind: 'onehot', control, ...this.since(first) };
        },
      },
    ]);
  });

  private graph: Rule<StatementBody> = this.RULE('graph', (): StatementBody => {
    this.CONSUME(K.graph);
    return { kind: 'graph', of: this.keyword(['time', 'action']), value: this.assigned() };
  });

  private tolerance: Rule<StatementBody> = this.RULE('tolerance', (): StatementBody => {
    this.CONSUME(K.tolerance);
    this.OPTION(() => this.CONSUME(T.Equals));
    return { kind: 'tolerance', value: this.SUBRULE(this.expression) };
  });

  private definition: Rule<StatementBody> = this.RULE('definition', () => {
    const kind = this.keyword(['param', 'let', 'observe']);
    const target = this.SUBRULE(this.target);
    const parameters = this.OPTION({
      GATE: () => kind === 'let' && target.indices.length === 0,
      DEF: () => {
        const names: Name[] = [];
        this.CONSUME(T.OpenRound);
        this.MANY_SEP({ SEP: T.Comma, DEF: () => names.push(nameOf(this.CONSUME(T.AnyName))) });
        this.CONSUME(T.CloseRound);
        return names;
      },
    });
    return { kind, target, parameters, value: this.assigned() };
  });

  private factor: Rule<StatementBody> = this.RULE('factor', (): StatementBody => {
    this.CONSUME(K.factor);
    const target = this.SUBRULE(this.target);
    this.CONSUME(T.Equals);
    return { kind: 'factor', target, members: this.SUBRULE(this.targets) };
  });

  private mechanism: Rule<StatementBody> = this.RULE('mechanism', () => {
    const kind = this.keyword(['next', 'noise']);
    const targets = this.SUBRULE(this.targets);
    return { kind, targets: kind === 'noise' && isOnly('observe', targets) ? [] : targets, value: this.assigned() };
  });

  private where: Rule<StatementBody> = this.RULE('where', (): StatementBody => {
    const comparisons: Comparison[] = [];
    this.CONSUME(K.where);
    this.AT_LEAST_ONE_SEP({
      SEP: K.and,
      ERR_MSG: 'a comparison such as x > 0',
      DEF: () => {
        let left = this.SUBRULE(this.expression);
        this.AT_LEAST_ONE({
          ERR_MSG: 'one of < <= > >= == !=',
          DEF: () => {
            const relation = plainSpelling(this.CONSUME(T.Relation)) as Relation;
            const right = this.SUBRULE2(this.expression);
            comparisons.push({ left, relation, right });
            left = right;
          },
        });
      },
    });
    return { kind: 'where', comparisons };
  });

  private claim: Rule<StatementBody> = this.RULE('claim', () => {
    this.CONSUME(K.expect);
    return this.OR2<StatementBody>({
      ERR_MSG: "'identified', 'independent' or 'identifiable'",
      DEF: [
        {
          ALT: () => {
            this.CONSUME(K.identified);
            const targets = this.SUBRULE(this.targets);
            return { kind: 'identified', targets: isOnly('all', targets) ? [] : targets };
          },
        },
        { ALT: () => ({ kind: this.keyword(['independent', 'identifiable']), type: nameOf(this.CONSUME(T.AnyName)) }) },
      ],
    });
  });

  private targets: Rule<Target[]> = this.RULE('targets', () => this.list(this.target, 'a name'));

  private target: Rule<Target> = this.RULE('target', () => {
    const word = this.CONSUME(T.AnyName);
    const indices = this.OPTION(() => this.SUBRULE(this.indices)) ?? [];
    return { name: nameOf(word), indices, ...this.since(word) };
  });

  private keyword<Word extends keyof typeof K>(words: Word[]): Word {
    const choice = (word: Word) => ({
      ALT: () => {
        this.CONSUME(K[word]);
        return word;
      },
    });
    return this.OR<Word>({ ERR_MSG: words.map((word) => `'${word}'`).join(' or '), DEF: words.map(choice) });
  }

  private assigned() {
    this.CONSUME(T.Equals);
    return this.SUBRULE(this.expression);
  }
}

function isOnly(word: string, targets: readonly Target[]): boolean {
  if (targets.length !== 1) return false;
  const [{ name, indices }] = targets;
  return !name.quoted && indices.length === 0 && name.text.toLowerCase() === word;
}
