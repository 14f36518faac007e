// Seeded inputs of any size, in every format that Untangle reads.
import { zipSync } from 'fflate';
import { writeNpy } from '../dist/library.js';

const range = (count) => Array.from({ length: count }, (_, i) => i);
const lines = (rows) => `${rows.join('\n')}\n`;

function uniform(state) {
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** Pairs of latents that act on each other, and one random edge from each pair to another. */
function edgesOf(latents) {
  const random = uniform(latents);
  return range(latents / 2).flatMap((pair) => {
    const other = (pair + 1 + Math.floor(random() * (latents / 2 - 1))) % (latents / 2);
    const parents = [2 * pair, 2 * pair + 1];
    return parents.flatMap((from) => [...parents, 2 * other, 2 * other + 1].map((to) => [from, to]));
  });
}

/** One graph, by the name of its file in each format. */
export function graphFiles(latents) {
  const edges = edgesOf(latents);
  const names = range(latents).map((i) => `gene_${i}`);
  const written = (write) => edges.map(([from, to], k) => write(names[from], names[to], k));
  const matrix = range(latents).map(() => Array(latents).fill(0));
  for (const [from, to] of edges) matrix[to][from] = 1;
  const children = (from) => range(latents).flatMap((to) => (matrix[to][from] ? names[to] : []));
  return {
    'graph.dot': lines(['digraph {', ...written((from, to) => `${from} -> ${to}`), '}']),
    'graph.dagitty': lines(['dag {', ...written((from, to) => `${from} -> ${to}`), '}']),
    'graph.tetrad': lines([
      ...['Graph Nodes:', names.join(';'), '', 'Graph Edges:'],
      ...written((from, to, k) => `${k + 1}. ${from} --> ${to}`),
    ]),
    'edges.csv': lines(['from,to', ...written((from, to) => `${from},${to}`)]),
    'graph.adjlist': lines(names.map((name, from) => [name, ...children(from)].join(' '))),
    'matrix.csv': lines([['', ...names], ...matrix.map((row, i) => [names[i], ...row])]),
    'matrix.npy': writeNpy({ shape: [latents, latents], data: Float32Array.from(matrix.flat()) }),
  };
}

/** That graph as a model, with a declaration and a `next` for each latent, and a claim that is not met. */
export function modelText(latents, { claim = false } = {}) {
  const terms = range(latents).map(() => []);
  for (const [k, [from, to]] of edgesOf(latents).entries())
    terms[to].push(`sin(${1 + (k % 97)}/50*gene_${from}+${k % 5})`);
  return lines([
    ...terms.flatMap((sum, i) => [`latent gene_${i}`, `next gene_${i}=${sum.join('+')}`]),
    ...(claim ? ['expect identified all'] : []),
  ]);
}

/** A model that is edges alone, which the panel can toggle. */
export const edgesText = (latents) =>
  lines([
    ...range(latents).map((i) => `latent gene_${i}`),
    ...edgesOf(latents).map(([a, b]) => `gene_${a} -> gene_${b}`),
  ]);

/** Samples, by the name of their file in each format. Those of two seeds are correlated column by column. */
export function arrayFiles(samples, columns, seed) {
  const [shared, own] = [uniform(1), uniform(seed + 2)];
  const data = Float32Array.from({ length: samples * columns }, () => shared() + 0.1 * own());
  const npy = writeNpy({ shape: [samples, columns], data });
  const header = Buffer.from(
    JSON.stringify({ z: { dtype: 'F32', shape: [samples, columns], data_offsets: [0, data.byteLength] } }),
  );
  const row = (n) => Array.from(data.subarray(n * columns, (n + 1) * columns), (value) => value.toFixed(6));
  return {
    npy: () => npy,
    npz: () => zipSync({ 'z.npy': npy }, { level: 1 }),
    safetensors: () =>
      Buffer.concat([
        new Uint8Array(BigUint64Array.of(BigInt(header.length)).buffer),
        header,
        new Uint8Array(data.buffer),
      ]),
    csv: () => lines(range(samples).map(row)),
  };
}
