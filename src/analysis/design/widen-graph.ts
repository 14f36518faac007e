import { TOP } from '../../language/resolve/scope.js';
import { shapeOf } from '../../language/resolve/values.js';
import { ofKind } from '../../language/syntax/tree.js';
import type { Draft } from './draft.js';

/** Gives `graph action`, if the model has one, a column for each new action. */
export function widenActionGraph(draft: Draft, added: readonly (readonly number[])[]): void {
  const { source, model } = draft.reading;
  const value = ofKind(source.statements, 'graph').find((statement) => statement.of === 'action')?.value;
  if (!value || added.length === 0) return;
  const [height, width] = [model.latents.length, model.actions.length];
  const columns = added.map((targets) => new Set(targets));
  const rows = model.latents.map((_, latent) => columns.map((targets) => Number(targets.has(latent))).join(', '));
  const shape = shapeOf(draft.evaluator.value(value, TOP));
  const isGrid = shape.join() === [height, width].join();
  if (value.kind === 'matrix' && value.semicolons && isGrid) {
    value.rows.forEach((row, latent) => draft.append(row.at(-1)!, `, ${rows[latent]}`));
    return;
  }

  // The matrix may come from a file, or serve elsewhere too, so it stays as it is and becomes part of a wider one.
  const [wide, extra, i, j] = ['action_graph', 'new_edges', 'i', 'j'].map((stem) => draft.freshName(stem));
  const written = source.text.slice(value.start, value.end);
  const old = value.kind === 'name' ? written : draft.freshName('old_edges');
  const entry = isGrid ? `[${i}, ${j}]` : shape.length === 0 ? '' : `[${width === 1 ? i : j}]`;
  const loops = (count: number) => `for ${i} in 1..${height}, ${j} in 1..${count}`;
  draft.replace(value, wide);
  if (old !== written) draft.lines.push(`param ${old} = ${written.replace(/\r\n?/g, '\n')}`);
  draft.lines.push(
    height === 1 ? `param ${extra} = [[${rows[0]}]]` : `param ${extra} = [\n  ${rows.join(';\n  ')}\n]`,
    `param ${wide}[${i}, ${j}] = ${old}${entry} ${loops(width)}`,
    `param ${wide}[${i}, ${width} + ${j}] = ${extra}[${i}, ${j}] ${loops(added.length)}`,
  );
}
