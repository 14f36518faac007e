import { insertAfter, replaceStatement, type Edit } from '../../language/edits.js';
import { writeName } from '../../language/names.js';
import type { Reading } from '../../language/read-model.js';
import { ofKind, type Expression, type StatementOf, type Target } from '../../language/syntax/tree.js';
import type { Variable } from '../../model/expression-graph.js';
import type { EdgeGroup, Span } from '../../model/model.js';
import { statementAt } from '../features/lookup.js';
import type { Analyst } from '../worker/analyst.js';
import type { Jobs, Proposal } from '../worker/jobs.js';
import { writeVariables } from './write-variables.js';

interface Edge {
  readonly kind: EdgeGroup['kind'];
  readonly parent: number;
  readonly child: number;
}

/** The statement that gives an edge. */
export function edgeSource(analyst: Analyst, names: Jobs['edgeSource'][0]): Span | null {
  const reading = analyst.read();
  const edge = findEdge(reading, names);
  if (!edge) return null;
  const { expressions, latents } = reading.model;
  const { mean } = latents[edge.child];
  const reads = (node: number) => isParent(expressions.variableAt(node)!, edge);
  const span =
    groupsWith(reading, edge).at(0)?.span ??
    (mean && expressions.variablesIn([mean.node]).some(reads) ? mean.span : undefined);
  const statement = span && statementAt(reading.source, span.start);
  return statement ? { start: statement.start, end: statement.end } : null;
}

/** Adds the edge if the model lacks it, and else removes it; or says why the text cannot be changed for it. */
export function toggleEdge(analyst: Analyst, names: Jobs['toggleEdge'][0]): Proposal {
  const reading = analyst.read();
  const { model, source } = reading;
  const refuse = (message: string) => ({ edits: [], message });
  const line = ({ start }: Span) => `line ${source.text.slice(0, start).split(/\r\n?|\n/).length}`;
  const error = reading.findings.find(({ severity }) => severity === 'error');
  if (error) return refuse(`Mend the error on ${line(error.span)} first.`);
  const edge = findEdge(reading, names);
  if (!edge) return refuse(`The model no longer has both ${names.parent} and ${names.child}.`);
  const { mean } = model.latents[edge.child];
  if (mean)
    return refuse(`The edges into ${names.child} follow from its 'next' on ${line(mean.span)}. Edit that expression.`);

  const label = `${names.parent} → ${names.child}`;
  const starts = new Set(groupsWith(reading, edge).map(({ span }) => span.start));
  const adding = starts.size === 0;
  const statements = ofKind(source.statements, 'edge', 'graph');
  const matrix = ofKind(statements, 'graph').find(({ of }) => of === edge.kind);
  const edits: Edit[] = adding && !matrix ? [addArrow(reading, edge, names)] : [];
  for (const statement of statements.filter((candidate) =>
    adding ? candidate === matrix : starts.has(candidate.start),
  )) {
    if (statement.loops.length > 0)
      return refuse(`${label} comes from the loop on ${line(statement)}, along with other edges. Edit that statement.`);
    const entry = statement.kind === 'graph' ? literalEntry(statement.value, edge.child, edge.parent) : undefined;
    if (statement.kind === 'edge') edits.push(removeFromArrow(reading, statement, edge));
    else if (entry) edits.push({ start: entry.start, end: entry.end, text: adding ? '1' : '0' });
    else
      return refuse(
        `The matrix on ${line(statement)} is loaded, computed or also used elsewhere, so ${label} cannot be changed alone. Edit it by hand.`,
      );
  }
  return { edits, message: `${adding ? 'Added' : 'Removed'} the edge ${label}.` };
}

function findEdge({ model }: Reading, { kind, parent, child }: Jobs['toggleEdge'][0]): Edge | undefined {
  const from = (kind === 'time' ? model.latents : model.actions).findIndex(({ name }) => name === parent);
  const to = model.latents.findIndex(({ name }) => name === child);
  return from < 0 || to < 0 ? undefined : { kind, parent: from, child: to };
}

function groupsWith({ model }: Reading, edge: Edge): EdgeGroup[] {
  return model.edges.filter(
    ({ kind, parents, children }) =>
      kind === edge.kind && children.includes(edge.child) && parents.includes(edge.parent),
  );
}

function isParent({ kind, index }: Variable, edge: Edge): boolean {
  return index === edge.parent && (kind === 'latent') === (edge.kind === 'time');
}

/** On the line that the parent already has, or else on a new one after the other edges. */
function addArrow(reading: Reading, edge: Edge, names: Jobs['toggleEdge'][0]): Edit {
  const { text, statements } = reading.source;
  const own = ofKind(statements, 'edge').findLast(({ parents, loops }) => {
    const variables = loops.length === 0 ? parents.flatMap(reading.variablesOf) : [];
    return variables.length === 1 && isParent(variables[0], edge);
  });
  if (own) return { start: own.end, end: own.end, text: `, ${writeName(names.child)}` };
  const last = ofKind(statements, 'edge', 'graph').at(-1) ?? ofKind(statements, 'latent', 'action').at(-1)!;
  return insertAfter(text, last, [`${writeName(names.parent)} -> ${writeName(names.child)}`]);
}

/** The other parents keep all children, and this parent keeps the other children. */
function removeFromArrow(reading: Reading, statement: StatementOf<'edge'>, edge: Edge): Edit {
  const { text } = reading.source;
  const without = (targets: readonly Target[], isRemoved: (variable: Variable) => boolean) =>
    targets
      .map((target) => {
        const variables = reading.variablesOf(target);
        const kept = variables.filter((variable) => !isRemoved(variable));
        return kept.length === variables.length ? text.slice(target.start, target.end) : writeVariables(reading, kept);
      })
      .filter((written) => written !== '')
      .join(', ');
  const parent = writeVariables(reading, [{ kind: edge.kind === 'time' ? 'latent' : 'action', index: edge.parent }]);
  const sides = [
    [without(statement.parents, (variable) => isParent(variable, edge)), without(statement.children, () => false)],
    [parent, without(statement.children, ({ index }) => index === edge.child)],
  ];
  return replaceStatement(
    text,
    statement,
    sides.filter((pair) => !pair.includes('')).map((pair) => pair.join(' -> ')),
  );
}

/** The number in the text that gives an entry of a matrix, looking through transposes and names with no other use. */
function literalEntry(node: Expression, row: number, column: number): Expression | undefined {
  if (node.kind === 'number') return node;
  if (node.kind === 'group') return literalEntry(node.operand, row, column);
  if (node.kind === 'transpose') return literalEntry(node.operand, column, row);
  if (node.kind === 'call' && node.callee.text === 'transpose' && !node.callee.binding)
    return literalEntry(node.operands[0], column, row);
  if (node.kind === 'name') {
    const definition = node.binding?.statements[0];
    const isWhole =
      (definition?.kind === 'param' || definition?.kind === 'let') && definition.target.indices.length === 0;
    return isWhole && node.binding!.uses.length === 2 ? literalEntry(definition.value, row, column) : undefined;
  }
  if (node.kind !== 'matrix') return undefined;
  const [entries] = node.rows;
  const listed = node.semicolons ? undefined : entries.at(row);
  // A vector stands for the one row or column that the graph has.
  const entry = node.semicolons
    ? node.rows[row][column]
    : listed?.kind === 'matrix'
      ? listed.rows[0][column]
      : entries.every(({ kind }) => kind !== 'matrix') && entries[row + column];
  return entry && entry.kind === 'number' ? entry : undefined;
}
