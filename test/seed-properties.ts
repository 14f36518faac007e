import fc from 'fast-check';

// Property tests are repeatable by default; PROPERTY_SEED and PROPERTY_RUNS explore further.
fc.configureGlobal({
  seed: Number(process.env.PROPERTY_SEED ?? 1),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 100),
});
