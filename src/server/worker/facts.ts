// What hovers say about declared names. It takes an evaluated model, so it is worked out beside the check.
import { listed, rounded } from '../../analysis/wording.js';
import type { Binding } from '../../language/binding.js';
import { splitElement } from '../../language/names.js';
import type { Reading } from '../../language/read-model.js';
import { describeShape, itemsOf, shapeOf, type Value } from '../../language/resolve/values.js';
import { formatRational, toNumber } from '../../math/rational.js';
import type { NodeId } from '../../model/expression-graph.js';
import type { Domain, Model } from '../../model/model.js';
import { Program } from '../../model/program.js';

/** By the offset of each name's first declaration. */
export type Facts = ReadonlyMap<number, Fact>;

export interface Fact {
  /** One plain sentence. */
  readonly summary: string;
  /** The value of a constant, as source text. */
  readonly value?: string;
  /** Of latents and actions: their sizes, and the position of the first in the model's list. */
  readonly shape?: readonly number[];
  readonly first?: number;
  /** The path of a loaded file whose rows or columns are matched to this name. */
  readonly namedIn?: string;
}

const SHOWN_ROWS = 8;
const SHOWN_COLUMNS = 10;

export function factsOf({ model, values, namedInFiles }: Reading): Facts {
  const facts = new Map<number, Fact>();
  for (const [binding, value] of values)
    facts.set(binding.name.start, { ...describe(model, binding, value), namedIn: namedInFiles.get(binding) });
  for (const { shape, span } of model.generator?.arrays ?? []) {
    facts.set(span.start, { summary: `Observed: ${describeShape(shape)}.` });
  }
  for (const { name, latents, span } of model.factors) {
    if (facts.has(span.start)) continue;
    const members = listed(latents.map((latent) => model.latents[latent].name));
    facts.set(span.start, {
      summary: splitElement(name) ? `Factors, such as ${name} with ${members}.` : `A factor with ${members}.`,
    });
  }
  return facts;
}

function describe(model: Model, { kind }: Binding, value: Value): Fact {
  const shape = shapeOf(value);
  if (kind === 'param') return { summary: `A constant: ${describeShape(shape)}.`, value: preview(model, value) };
  if (kind === 'let') return { summary: `A named value: ${describeShape(shape)}.` };
  const items = itemsOf(value);
  const first = model.expressions.variableAt(items[0])!.index;
  const noun = items.length > 1 ? `${items.length} ${kind}s` : kind === 'latent' ? 'A latent' : 'An action';
  const regime =
    kind === 'action' && model.regimes.find(({ actions }) => actions[0] <= first && first <= actions.at(-1)!);
  const domain = regime
    ? `among the ${regime.actions.length} flags of ${regime.name}, of which ${regime.control ? 'at most' : 'exactly'} one is 1`
    : describeDomain((kind === 'latent' ? model.latents : model.actions)[first].domain);
  return { summary: `${noun} ${domain}.`, shape, first };
}

function describeDomain(domain: Domain): string {
  if (domain.kind === 'real') return 'on the real line, sampled from N(0, 1)';
  if (domain.kind === 'finite') return `with the values ${listed(domain.values.map(formatRational), 8)}`;
  return `strictly between ${rounded(toNumber(domain.low), 6)} and ${rounded(toNumber(domain.high), 6)}`;
}

function preview({ expressions }: Model, value: Value): string | undefined {
  const entry = (node: NodeId) => {
    const exact = expressions.constantValue(node);
    const text = exact && formatRational(exact);
    return text && text.length <= 12 ? text : `≈${rounded(new Program(expressions, [node], []).run([])[0], 6)}`;
  };
  if (typeof value === 'number') return entry(value);
  if (value.shape.length > 2) return undefined;
  const [rows, columns] = value.shape.length === 1 ? [1, value.shape[0]] : value.shape;
  const cells = Array.from({ length: Math.min(rows, SHOWN_ROWS) }, (_, row) =>
    value.items.slice(row * columns, row * columns + Math.min(columns, SHOWN_COLUMNS)).map(entry),
  );
  const width = Math.max(...cells.flat().map((cell) => cell.length));
  const lines = cells.map(
    (row) => row.map((cell) => cell.padStart(width)).join(', ') + (columns > SHOWN_COLUMNS ? ', …' : ''),
  );
  return `[${[...lines, ...(rows > SHOWN_ROWS ? ['…'] : [])].join(';\n ')}]`;
}
