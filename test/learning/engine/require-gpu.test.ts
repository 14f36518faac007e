import { afterEach, expect, test, vi } from 'vitest';
import { openEngine } from '../../../src/learning/engine/engine.js';
import { requireGpu } from '../../../src/learning/engine/require-gpu.js';
import { compiledEngine } from './engines.js';

/** The probe's own graph, on an adapter that takes this much processor time for each run. */
function adapterThatTakes(microseconds: number, change = (outputs) => outputs) {
  let runs = 0;
  vi.spyOn(process, 'cpuUsage').mockImplementation((since) => ({
    user: runs * microseconds - (since?.user ?? 0),
    system: 0,
  }));
  return {
    ...compiledEngine,
    async compile(compute, shapes) {
      const compiled = await compiledEngine.compile(compute, shapes);
      return { ...compiled, run: async (inputs) => (runs++, change(await compiled.run(inputs))) };
    },
  };
}
afterEach(() => vi.restoreAllMocks());

test('an adapter that leaves the processor nearly idle is taken', async () => {
  await expect(requireGpu(adapterThatTakes(5000))).resolves.toBeUndefined();
});

test('one that works the processor as lavapipe does is refused', async () => {
  await expect(requireGpu(adapterThatTakes(90_000))).rejects.toThrow('a software one');
});

test('one that computes wrongly is refused', async () => {
  const zeros = ({ product }) => ({ product: product.fill(0) });
  await expect(requireGpu(adapterThatTakes(5000, zeros))).rejects.toThrow('got a matrix product wrong');
});

test('the tensorflow engine does not pretend to use the GPU', async () => {
  await expect(openEngine({ engine: 'tensorflow', threads: 1, device: 'gpu' })).rejects.toThrow('--engine onnx');
});
