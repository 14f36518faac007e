// A run that learns latents and their graph.
import path from 'node:path';
import { checkText } from '../../../analysis/check.js';
import { consistencyMask } from '../../../analysis/sparsity/mask.js';
import { bitsFromRows } from '../../../math/bit-matrix.js';
import { sum } from '../../../math/totals.js';
import { InputError } from '../../../model/input-error.js';
import { diskFiles } from '../../../workspace/disk-files.js';
import { writeArray, writeWhole } from '../../../workspace/write-whole.js';
import { readData } from '../../data/data-files.js';
import { sequenceData } from '../../data/sequence-data.js';
import type { Graphs } from '../../estimator.js';
import { dynamicsOf, hasMechanisms } from '../../simulation/dynamics.js';
import { checkOptions, requireFewLatents, usage } from '../request.js';
import { RUN_FILES } from '../run-files.js';
import { declaredActions, observedActions } from './action-groups.js';
import { noteUnused, requireAsDeclared, simulatedArrays } from './get-data.js';
import { graphSettings } from './graph-settings.js';
import { learnedModel } from './learned-graph-model.js';
import type { Task } from './task.js';

const USUAL_SAMPLES = 200_000;

export const graphTask: Task = {
  async prepare(request, model, note) {
    checkOptions('sparsity', request);
    const latents = request.latents ?? model?.latents.length;
    if (latents === undefined)
      throw usage('Say what to learn: --latents for a graph, --slots for slots, or a model file.');
    requireFewLatents(latents);
    const stored = request.data === undefined ? undefined : await readData(request.data);
    if (!stored && !hasMechanisms(model!)) {
      throw new InputError(`${request.file} has neither edges nor \`next\`, so there is no mechanism to learn.`);
    }
    noteUnused(stored?.unused ?? [], 'x, a and z', note);
    const arrays = stored?.arrays ?? simulatedArrays(model!, request, USUAL_SAMPLES, note);
    for (const array of [arrays.x, arrays.z, arrays.a]) array?.notes?.forEach(note);
    const data = sequenceData(arrays, {
      z: model?.latents.map(({ name }) => name),
      a: model?.actions.map(({ name }) => name),
    });
    const { samples, steps, observed, actions } = data.input;
    if (model) requireAsDeclared('action', model.actions, actions);
    if (model) requireAsDeclared('latent', model.latents, data.truth?.shape[1]);
    const lags = request.lags ?? Math.max(1, model ? dynamicsOf(model).lags : 1);
    return {
      method: 'sparsity',
      settings: graphSettings(request, latents, lags, data.input),
      data,
      described: { samples, steps, observed, actions },
      simulated: stored ? undefined : arrays,
      actions: model ? declaredActions(model) : observedActions(data.input, data.actionNames),
    };
  },

  async reopen(_, { model, actions }, source) {
    const declared = { z: model?.latents, a: actions.flatMap(({ names }) => names) };
    return { data: sequenceData((await readData(source)).arrays, declared) };
  },

  scoreOptions({ model }, fit) {
    const graphs = model && bitsOf(model);
    return {
      graphs: graphs && { ...graphs, mask: consistencyMask(graphs.time, graphs.action) },
      // A dense model makes no claim about the graph, so it has no distance from the true one.
      learnedGraphs: fit?.graph?.edgeCount && bitsOf(fit.graph),
    };
  },

  save({ folder, record }, fit) {
    const graph = fit.graph!;
    const { time, action, strengths, edgeCount = null } = graph;
    for (const kind of ['time', 'action'] as const) {
      const rows = graph[kind];
      const matrix = { shape: [rows.length, rows[0].length], data: Int32Array.from(rows.flat()) };
      writeArray(path.join(folder, RUN_FILES[kind]), matrix);
    }
    const found = fit.quality.problems.length === 0 && edgeCount !== null;
    let identified = null;
    // An analysis of a graph that is only a guess would lend it the authority of a theorem.
    if (found) {
      const [file, text] = [path.join(folder, RUN_FILES.learnedModel), learnedModel(graph, record.actions)];
      writeWhole(file, text);
      identified = checkText(text, { file, files: diskFiles(file) }).report.sparsity?.guarantee.identified ?? [];
    }
    const edges = sum([...time, ...action].flat());
    return { found, edges, time, action, strengths, edgeCount, identified };
  },
};

function bitsOf({ time, action }: Graphs) {
  return { time: bitsFromRows(time), action: bitsFromRows(action) };
}
