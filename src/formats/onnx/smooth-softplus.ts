import type { OnnxNode } from './schema.js';
import { valuesOf, type Tensor } from './taylor/tensor.js';

/** PyTorch's default, above which softplus and the identity agree to single precision. */
const THRESHOLD = 20;

/**
 * The dynamo exporter writes softplus as `Where(x > 20, x, Softplus(x))` to avoid overflow. Read literally, that would
 * give a smooth network a kink, so the result is the last input alone.
 */
export function isSoftplusGuard(
  node: OnnxNode,
  producers: ReadonlyMap<string, OnnxNode>,
  named: (name: string) => Tensor,
): boolean {
  const [test, , otherwise] = node.input.map((name) => producers.get(name));
  const softplus = otherwise?.opType === 'Div' ? producers.get(otherwise.input[0]) : otherwise;
  if (node.opType !== 'Where' || test?.opType !== 'Greater' || softplus?.opType !== 'Softplus') return false;
  const [x, scaled] = [node.input[1], softplus.input[0]];
  const isOfSameInput = x === scaled || (producers.get(scaled)?.input.includes(x) ?? false);
  const threshold = valuesOf(named(test.input[1]));
  return isOfSameInput && test.input[0] === scaled && threshold?.length === 1 && threshold[0] >= THRESHOLD;
}
