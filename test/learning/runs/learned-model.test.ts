import { expect, test } from 'vitest';
import { modelGraph } from '../../../src/analysis/sparsity/edges.js';
import { declaredActions, observedActions } from '../../../src/learning/runs/tasks/action-groups.js';
import { learnedModel } from '../../../src/learning/runs/tasks/learned-graph-model.js';
import { simulate } from '../../../src/learning/simulation/simulate.js';
import { bitsToRows } from '../../../src/math/bit-matrix.js';
import { modelOf } from '../models.js';

const MODEL = modelOf(`latent y
action dose in {0.1, 2}
action k[2] onehot
action left, \`right hand\` onehot or none
action on[2] in {0, 1}
action free
free -> y`);
const { a } = simulate(MODEL, { samples: 500, seed: 0 }).arrays;
const DATA = { a: a.data, actions: 8 };
const GRAPH = {
  time: [
    [1, 1],
    [0, 1],
  ],
  action: [
    [1, 0, 1, 0, 1, 0, 1, 0],
    [0, 1, 1, 1, 0, 0, 0, 1],
  ],
};

test.each([
  ['declared', declaredActions(MODEL)],
  ['seen in the data', observedActions(DATA)],
  ['named by a header', observedActions(DATA, ['p', 'q[1]', 'q[2]', 'q[3]', 'all', 'a b', 'x -> y', '#'])],
  ['under a header that repeats itself', observedActions(DATA, Array(8).fill('p'))],
])('the learned model has the graph and the domains of the actions %s', (_, actions) => {
  const model = modelOf(learnedModel(GRAPH, actions));
  const { time, action } = modelGraph(model);
  expect({ time: bitsToRows(time), action: bitsToRows(action) }).toEqual(GRAPH);
  const domains = (of) => declaredActions(of).map(({ names, domain }) => [names.length, domain]);
  expect(domains(model)).toEqual(domains(MODEL));
});

test('whole arrays stay arrays', () => {
  expect(learnedModel(GRAPH, declaredActions(MODEL))).toContain('action k[2] onehot\n');
});
