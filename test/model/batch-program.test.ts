import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Program } from '../../src/model/program.js';
import { Renderer } from '../../src/model/renderer.js';
import { modelOf } from '../learning/models.js';

const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 5, depthSize: 'large' },
    fc.constantFrom('u', 'v', 'u', 'v', 'pi', '3', '0.25'),
    fc
      .tuple(tie('expression'), fc.constantFrom('+', '-', '*'), tie('expression'))
      .map((parts) => `(${parts.join(' ')})`),
    fc.tuple(fc.constantFrom('sin', 'tanh', 'relu', 'abs', '-'), tie('expression')).map(([f, a]) => `(${f}(${a}))`),
    fc.tuple(tie('expression'), fc.integer({ min: 2, max: 7 })).map(([a, n]) => `tanh(${a})^${n}`),
    tie('expression').map((a) => `sum(k * sin(${a} + k) for k in 1..8)`),
    tie('expression').map((a) => `(u / (2 + cos(${a})))`),
  ),
}));

const points = Float32Array.from({ length: 2 * 70 }, (_, i) => 2 * Math.sin(i * i));

test('a batch gives what each of its points gives alone', () => {
  const property = fc.property(fc.array(expression, { minLength: 1, maxLength: 4 }), (outputs) => {
    const model = modelOf(
      `latent u, v\n${[...outputs, outputs[0]].map((text, i) => `observe x${i} = ${text}`).join('\n')}`,
    );
    const inputs = [0, 1].map((index) => ({ kind: 'latent', index, lag: 1 }));
    const [single, renderer] = [new Program(model.expressions, model.generator.outputs, inputs), new Renderer(model)];
    const [all, width] = [renderer.render(points), outputs.length + 1];
    for (const at of [0, 63, 64, 69]) {
      const [point, row] = [points.subarray(2 * at, 2 * at + 2), all.subarray(at * width, (at + 1) * width)];
      expect(renderer.render(point)).toEqual(row);
      single
        .run(point)
        .forEach((value, i) => expect(Math.abs(row[i] - value)).toBeLessThan(1e-6 * (1 + Math.abs(value))));
    }
  });
  fc.assert(property);
});

test('sines are right to single precision, also near their zeros and far out', () => {
  const renderer = new Renderer(modelOf('latent u\nobserve x = sin(u)'));
  const nearZero = fc.integer({ min: -1e5, max: 1e5 }).map((turns) => Math.fround(turns * Math.PI));
  const property = fc.property(fc.oneof(nearZero, fc.float({ noNaN: true, noDefaultInfinity: true })), (u) => {
    const [value] = renderer.render(Float32Array.of(u));
    expect(Math.abs(value - Math.sin(u))).toBeLessThanOrEqual(2e-7 * Math.abs(Math.sin(u)));
  });
  fc.assert(property, { numRuns: 500 });
});

test('a piece that is not chosen may have no value, and a condition must have one', () => {
  const model = modelOf(
    'latent u\nobserve x = relu(log(u))\nobserve y = min(1, exp(-1000 * u))\nobserve w = relu(sqrt(u) - 1)',
  );
  const single = new Program(model.expressions, model.generator.outputs, [{ kind: 'latent', index: 0, lag: 1 }]);
  for (const u of [-1, 0.5, 2]) {
    const values = new Renderer(model).render(Float32Array.of(u)).map((value) => value + 0);
    expect(values).toEqual(Float32Array.from(single.run([u])));
  }
});
