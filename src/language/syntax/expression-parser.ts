import { EmbeddedActionsParser, type IToken, type ParserMethod, type TokenType } from 'chevrotain';
import { LIMITS } from '../limits.js';
import { Problem, spanOf, tooManyAxes } from '../problem.js';
import { K, nameOf, plainSpelling, T, tokenSpan } from './tokens.js';
import type { Chain, Expression, Index, Loop, Operator } from './tree.js';

export type Rule<Result> = ParserMethod<[], Result>;

/** Expressions, with the precedence of mathjs. chevrotain first runs each rule on dummies; `ACTION` skips that run. */
export class ExpressionParser extends EmbeddedActionsParser {
  protected nesting = 0;

  protected expression: Rule<Expression> = this.RULE('expression', () => this.chain(T.Sign, this.product));

  private product: Rule<Expression> = this.RULE('product', () => this.chain(T.Times, this.signed));

  private signed: Rule<Expression> = this.RULE('signed', () => {
    this.ACTION(() => this.nest());
    const result = this.OR<Expression>({
      ERR_MSG: 'a number, a name or a bracket',
      DEF: [
        { ALT: () => this.SUBRULE(this.power) },
        {
          ALT: () => {
            const sign = this.CONSUME(T.Sign);
            const operand = this.SUBRULE(this.signed);
            return { kind: sign.image === '+' ? 'group' : 'negate', operand, ...this.since(sign) };
          },
        },
      ],
    });
    this.ACTION(() => this.nesting--);
    return result;
  });

  private power: Rule<Expression> = this.RULE('power', (): Expression => {
    const start = this.LA(1);
    const outer = this.nesting;
    let first = this.SUBRULE(this.atom);
    this.MANY(() => {
      this.ACTION(() => this.nest());
      first = this.OR<Expression>([
        { ALT: () => ({ kind: 'indexed', base: first, indices: this.SUBRULE(this.indices), ...this.since(start) }) },
        { ALT: () => ({ kind: 'transpose', operand: first, ...tokenSpan(start, this.CONSUME(T.Prime)) }) },
      ]);
    });
    this.nesting = outer;
    const exponent = this.OPTION(() => this.link(T.Power, this.signed));
    return exponent ? { kind: 'chain', first, rest: [exponent], ...this.since(start) } : first;
  });

  private atom: Rule<Expression> = this.RULE('atom', () =>
    this.OR<Expression>([
      {
        ALT: () => {
          const digits = this.CONSUME(T.Number);
          const start = digits.startOffset;
          return { kind: 'number', text: plainSpelling(digits), start, end: start + digits.image.length };
        },
      },
      { ALT: () => this.SUBRULE(this.nameOrCall) },
      { ALT: () => this.SUBRULE(this.matrix) },
      {
        ALT: () => {
          const open = this.CONSUME(T.OpenRound);
          const operand = this.SUBRULE(this.expression);
          return { kind: 'group', operand, ...tokenSpan(open, this.CONSUME(T.CloseRound)) };
        },
      },
      {
        ALT: () => {
          const path = this.CONSUME(T.String);
          return { kind: 'string', text: path.image.slice(1, -1), ...tokenSpan(path) };
        },
      },
    ]),
  );

  private nameOrCall: Rule<Expression> = this.RULE('nameOrCall', () => {
    const word = this.CONSUME(T.AnyName);
    const callee = nameOf(word);
    const call = this.OPTION((): Expression => {
      const operands: Expression[] = [];
      this.CONSUME(T.OpenRound);
      this.MANY_SEP({ SEP: T.Comma, DEF: () => operands.push(this.SUBRULE(this.expression)) });
      const loops = this.SUBRULE(this.loops);
      return { kind: 'call', callee, operands, loops, ...tokenSpan(word, this.CONSUME(T.CloseRound)) };
    });
    return call ?? callee;
  });

  private matrix: Rule<Expression> = this.RULE('matrix', (): Expression => {
    const open = this.CONSUME(T.OpenSquare);
    const rows = [this.SUBRULE(this.row)];
    let semicolons = false;
    this.MANY(() => {
      this.CONSUME(T.Semicolon);
      semicolons = true;
      this.OPTION(() => rows.push(this.SUBRULE2(this.row)));
    });
    return { kind: 'matrix', rows, semicolons, ...tokenSpan(open, this.CONSUME(T.CloseSquare)) };
  });

  private row: Rule<Expression[]> = this.RULE('row', () => {
    const entries = [this.SUBRULE(this.expression)];
    this.MANY({
      GATE: () => this.LA(2).tokenType !== T.CloseSquare,
      DEF: () => {
        this.CONSUME(T.Comma);
        entries.push(this.SUBRULE2(this.expression));
      },
    });
    this.OPTION(() => this.CONSUME2(T.Comma));
    this.ACTION(() => entries.forEach(refuseSignAsSeparator));
    return entries;
  });

  protected indices: Rule<Index[]> = this.RULE('indices', () => {
    this.CONSUME(T.OpenSquare);
    const indices = this.list(this.index, 'an index');
    this.CONSUME(T.CloseSquare);
    if (indices.length > LIMITS.axes) throw tooManyAxes(indices[LIMITS.axes]);
    return indices;
  });

  protected index: Rule<Index> = this.RULE('index', () => {
    const start = this.LA(1);
    const range = (occurrence: number, from?: Expression): Index => {
      this.consume(occurrence, T.Dots);
      const to = this.option(occurrence, () => this.subrule(occurrence, this.expression));
      return { kind: 'range', from, to, ...this.since(start) };
    };
    return this.OR<Index>([
      {
        ALT: () => {
          const from = this.SUBRULE(this.expression);
          return this.OPTION(() => range(1, from)) ?? from;
        },
      },
      { ALT: () => range(2) },
    ]);
  });

  protected loops: Rule<Loop[]> = this.RULE('loops', () => {
    const loops: Loop[] = [];
    this.MANY(() => {
      this.CONSUME(K.for);
      for (const loop of this.list(this.loop, 'a loop such as i in 1..3')) loops.push(loop);
    });
    return loops;
  });

  private loop: Rule<Loop> = this.RULE('loop', () => {
    const variable = nameOf(this.CONSUME(T.AnyName));
    this.CONSUME(K.in);
    const from = this.SUBRULE(this.expression);
    this.CONSUME(T.Dots);
    const to = this.SUBRULE2(this.expression);
    return { variable, from, to, ...spanOf(variable, to) };
  });

  /** One or more, with commas between them. */
  protected list<Item>(rule: Rule<Item>, expected: string): Item[] {
    const items: Item[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: T.Comma, ERR_MSG: expected, DEF: () => items.push(this.SUBRULE9(rule)) });
    return items;
  }

  /** From a token to the last one consumed. */
  protected since(first: IToken) {
    return tokenSpan(first, this.LA(0));
  }

  private chain(operator: TokenType, operand: Rule<Expression>): Expression {
    const first = this.SUBRULE(operand);
    const rest: Chain['rest'][number][] = [];
    this.MANY(() => rest.push(this.link(operator, operand)));
    return rest.length === 0 ? first : { kind: 'chain', first, rest, ...spanOf(first, rest.at(-1)!.operand) };
  }

  private link(type: TokenType, operand: Rule<Expression>): Chain['rest'][number] {
    const sign = this.CONSUME9(type);
    return { operator: plainSpelling(sign) as Operator, at: tokenSpan(sign), operand: this.SUBRULE8(operand) };
  }

  private nest(): void {
    if (++this.nesting <= LIMITS.nesting) return;
    const message = `This is nested more than ${LIMITS.nesting} levels deep. Name its inner parts with 'let'.`;
    throw new Problem('too-large', message, tokenSpan(this.LA(0)));
  }
}

/** `[1 -2]` is two entries in MATLAB and one in mathjs, and so is a row that starts with a minus after a missing `;`. */
function refuseSignAsSeparator(entry: Expression): void {
  if (entry.kind !== 'chain') return;
  entry.rest.forEach(({ operator, at, operand }, position) => {
    const before = position === 0 ? entry.first : entry.rest[position - 1].operand;
    if ((operator !== '-' && operator !== '+') || before.end === at.start || at.end < operand.start) return;
    const message = `This could be a new entry or part of the one before. Put ',' or ';' before the '${operator}', or a space after it.`;
    throw new Problem('syntax', message, spanOf(at, operand));
  });
}
