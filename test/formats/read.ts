import { readdirSync } from 'node:fs';
import path from 'node:path';
import { modelGraph } from '../../src/analysis/sparsity/edges.js';
import { sourceOfBytes } from '../../src/formats/byte-source.js';
import { importGraph } from '../../src/formats/graphs/import-graph.js';
import { readModel } from '../../src/language/read-model.js';
import { onesInRow } from '../../src/math/bit-matrix.js';
import { expect } from 'vitest';

export const fixture = (name: string) => path.join(import.meta.dirname, 'fixtures', name);
export const fixturesIn = (folder: string) => readdirSync(fixture(folder)).map((name) => `${folder}/${name}`);
export const source = (name: string, content: string | Uint8Array) => sourceOfBytes(name, Buffer.from(content));

/** What a model's text declares, once it has read without a finding. */
function graphOfModel(text: string) {
  const { model, findings } = readModel(text, undefined);
  expect(findings).toEqual([]);
  const { time, action } = modelGraph(model);
  const edges = model.latents.flatMap(({ name }, child) => [
    ...onesInRow(time, child).map((parent) => `${model.latents[parent].name} > ${name}`),
    ...onesInRow(action, child).map((parent) => `${model.actions[parent].name} > ${name}`),
  ]);
  const names = (declared) => declared.map(({ name }) => name);
  return { latents: names(model.latents), actions: names(model.actions), edges: edges.sort() };
}

/** A graph file, as the model that it is imported to. */
export function imported(name: string, content: string | Uint8Array, options = {}) {
  return graphOfModel(importGraph(source(name, content), undefined, options).text);
}

/** The error that a call throws. */
export function errorOf(call: () => unknown) {
  try {
    call();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}
