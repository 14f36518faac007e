import { expect } from 'vitest';
import { readModel } from '../../src/language/read-model.js';
import { parseDecimal } from '../../src/math/rational.js';
import { InputError } from '../../src/model/input-error.js';
import { Program } from '../../src/model/program.js';

/** Matrices as `{ rows, rowNames?, columnNames? }` and networks as `{ inputSize, outputShape }`, by path. */
export function filesWith(contents = {}) {
  const get = (path) => {
    if (!Object.hasOwn(contents, path)) throw new InputError(`Cannot open '${path}'.`, 'usage');
    return contents[path];
  };
  return {
    network: get,
    matrix(path) {
      const { rows, ...names } = get(path);
      const entries = rows.flat().map((entry) => parseDecimal(String(entry)));
      return { rows: rows.length, columns: rows[0].length, entries, ...names };
    },
  };
}

/** The model of a text that must have no findings. */
export function modelOf(text, files = {}) {
  const { model, findings } = readModel(text, filesWith(files));
  expect(findings).toEqual([]);
  return model;
}

/** Expects exactly the findings marked under the source, as `#  ^^^ code` or `#  ^^^ code: part of the message`. */
export function check(text, files = {}) {
  const marks = [];
  let [offset, lineStart] = [0, 0];
  for (const line of text.split('\n')) {
    const mark = /^(\s*#\s*)(\^+) ([a-z-]+)(?:: (.*))?$/.exec(line);
    if (mark) {
      const start = lineStart + mark[1].length;
      const at = { start, text: text.slice(start, start + mark[2].length) };
      marks.push({ ...at, code: mark[3], message: expect.stringContaining(mark[4] ?? '') });
    } else lineStart = offset;
    offset += line.length + 1;
  }
  const { model, findings } = readModel(text, filesWith(files));
  const seen = findings.map(({ code, message, span: { start, end } }) => ({
    start,
    text: text.slice(start, end),
    code,
    message,
  }));
  expect(seen).toEqual(marks);
  return model;
}

export const names = (list) => list.map(({ name }) => name);

/** Each edge as `parent>child`, sorted. */
export function edgesOf({ edges, latents, actions }) {
  const all = edges.flatMap(({ kind, parents, children }) =>
    parents.flatMap((parent) =>
      children.map((child) => `${(kind === 'time' ? latents : actions)[parent].name}>${latents[child].name}`),
    ),
  );
  return [...new Set(all)].sort();
}

/** The values of nodes at a point such as `{ x: 1, 'z[2]': 3, 'x@2': 5 }`, where `@2` is a lag. */
export function evaluate(model, nodes, point = {}) {
  const inputs = Object.keys(point).map((key) => {
    const [name, lag = 1] = key.split('@');
    const kind = names(model.latents).includes(name) ? 'latent' : 'action';
    return { kind, index: names(kind === 'latent' ? model.latents : model.actions).indexOf(name), lag: Number(lag) };
  });
  return [...new Program(model.expressions, nodes, inputs).run(Object.values(point))];
}

export function outputsOf(text, point = {}, files = {}) {
  const model = modelOf(text, files);
  return evaluate(model, model.generator.outputs, point);
}
