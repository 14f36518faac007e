import { defineConfig } from 'vitest/config';

// Some tests open ONNX Runtime themselves, and it must not report to its maker then either.
process.env.ORT_DISABLE_TELEMETRY = '1';

/** Tests that need more than Node.js. */
const withTools = (name, include, timeout) => ({
  test: { name, include: [include], fileParallelism: false, testTimeout: timeout, hookTimeout: timeout },
});

/** The engine's tests again, on another provider of ONNX Runtime. */
const onProvider = (name) => ({
  test: {
    name,
    include: ['test/learning/engine/{kernels,stepper}.test.ts'],
    env: { PROVIDER: name },
    testTimeout: 120_000,
  },
});

export default defineConfig({
  test: {
    // By default one core is left idle, which is half of a small machine.
    maxWorkers: '100%',
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/editor/**', 'test/install/**', 'test/slurm/**'],
          setupFiles: ['test/seed-properties.ts'],
          // Loading mathjs and TensorFlow.js afresh for each file would take longer than the tests.
          isolate: false,
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      onProvider('wasm'),
      onProvider('webgpu'),
      withTools('editor', 'test/editor/**/*.test.ts', 180_000),
      withTools('slurm', 'test/slurm/**/*.test.ts', 180_000),
      withTools('install', 'test/install/**/*.test.ts', 600_000),
      withTools('manual', 'test/docs/*.tools.ts', 600_000),
    ],
  },
});
