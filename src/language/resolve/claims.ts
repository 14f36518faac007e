import type { Claim, IndependenceType } from '../../model/model.js';
import { LIMITS } from '../limits.js';
import { Problem, quote, replaceWith, spanOf } from '../problem.js';
import type { StatementOf } from '../syntax/tree.js';
import type { Evaluator } from './evaluator.js';
import { TOP } from './scope.js';
import { latentsOf } from './targets.js';
import { range } from './values.js';

export function resolveClaim(
  evaluator: Evaluator,
  statement: StatementOf<'identified' | 'independent' | 'identifiable'>,
  latentCount: number,
): Claim {
  const span = spanOf(statement);
  if (statement.kind !== 'identified') return { kind: statement.kind, type: readType(statement), span };
  if (statement.targets.length === 0) return { kind: 'identified', latents: range(0, latentCount - 1), span };
  const latents = new Set<number>();
  evaluator.eachTurn(statement.loops, TOP, (scope) => {
    for (const target of statement.targets) {
      for (const latent of latentsOf(evaluator, target, scope, 'Only latents are identified')) latents.add(latent);
    }
  });
  if (latents.size === 0) throw new Problem('bad-claim', 'This claims nothing, because a range in it is empty.', span);
  return { kind: 'identified', latents: [...latents], span };
}

function readType({ kind, type }: StatementOf<'independent' | 'identifiable'>): IndependenceType {
  const text = type.text.normalize('NFKC').toUpperCase();
  const order = Number(/^H_?(\d+)$/.exec(text)?.[1]);
  if (text === 'O' && kind === 'identifiable') {
    throw new Problem('bad-claim', "Type O has no theorem of identifiability. Claim 'expect independent O'.", type);
  }
  if (text === 'D' || text === 'M' || text === 'S' || text === 'O') return text;
  if (order > LIMITS.order) throw new Problem('too-large', `The order of Type H may be at most ${LIMITS.order}.`, type);
  if (order >= 2) return `H${order}`;
  if (order === 1)
    throw new Problem(
      'bad-claim',
      'Orders start at H2. Type D is the first-order condition.',
      type,
      replaceWith(type, 'D'),
    );
  const message = `${quote(type.text)} is not a type of independence. Choose D, M, S, O, H2, H3 or a higher order; for latents, write 'expect identified'.`;
  throw new Problem('bad-claim', message, type);
}
