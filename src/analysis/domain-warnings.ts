import { sizeOf } from '../math/totals.js';
import { withinBudget, type Budget } from '../math/budget.js';
import { groupBy } from '../math/partition.js';
import { Op } from '../model/expression-graph.js';
import type { Finding, Span } from '../model/model.js';
import { Probe } from './probe.js';
import { pointText } from './wording.js';
import type { Workbench } from './workbench.js';

const POINTS = 40;

/** A warning for each statement that has no value at some ordinary point of the domain, as `log(x)` on the real line. */
export function undefinedWarnings(bench: Workbench, budget: Budget): Finding[] {
  const {
    graph,
    model: { latents, generator },
  } = bench;
  const spans = generator?.arrays.flatMap(({ shape, span }) => new Array<Span>(sizeOf(shape)).fill(span)) ?? [];
  const expressions = [
    ...latents.flatMap(({ name, mean }) => (mean ? [{ name: `'next ${name}'`, ...mean }] : [])),
    ...(generator?.kind === 'expressions'
      ? generator.outputs.map((node, i) => ({ name: generator.outputNames[i], node, span: spans[i] }))
      : []),
  ];
  return [...groupBy(expressions, ({ span }) => span.start).values()].flatMap((statement): Finding[] => {
    const roots = statement.map(({ node }) => node);
    if (!graph.reachableFrom(roots).some((id) => graph.op(id) === Op.log || graph.op(id) === Op.sqrt)) return [];
    const probe = new Probe(bench, roots);
    withinBudget(() => probe.pointsIfAny(POINTS, budget));
    if (!probe.undefinedAt) return [];
    const { name, span } = statement[probe.undefinedAt.root];
    const message = `${name} has no value at ${pointText(bench.describe(probe.undefinedAt.point))}, so the checks leave such points out. Restrict the domain with 'in' or 'where'.`;
    return [{ severity: 'warning', code: 'undefined-value', message, span }];
  });
}

/** A warning on the first `where` that, with those tied to it, allows none of the points tried. */
export function emptyDomainWarnings(bench: Workbench, budget: Budget): Finding[] {
  const seen = new Set<string>();
  const empty = bench.model.constraints.find(({ node }) => {
    const variables = bench.graph.variablesOf([node]);
    if (variables.length === 0 || seen.has(bench.space.cellKey(variables[0]))) return false;
    seen.add(bench.space.cellKey(variables[0]));
    return withinBudget(() => new Probe(bench, [], { variables }).pointsIfAny(1, budget))?.length === 0;
  });
  const message =
    "No point was found that satisfies this and the other 'where's. They may contradict each other; and a continuous value never equals another exactly.";
  return empty ? [{ severity: 'warning', code: 'empty-domain', message, span: empty.span }] : [];
}
