import { DEFAULT_BUDGET_SECONDS } from '../analysis/check.js';
import type { Settings } from './protocol.js';

/** Settings files are typed by hand, so whatever is missing or out of range falls back to its default. */
export function readSettings(section: unknown): Settings {
  const { seed, budget, tolerance, notes } = (section ?? {}) as Partial<Record<keyof Settings, unknown>>;
  return {
    seed: typeof seed === 'number' && Number.isSafeInteger(seed) && seed >= 0 ? seed : 0,
    budget: typeof budget === 'number' && budget > 0 ? budget : DEFAULT_BUDGET_SECONDS,
    tolerance: typeof tolerance === 'number' && tolerance >= 0 && tolerance < 1 ? tolerance : 0,
    notes: notes === 'assumptions' || notes === 'none' ? notes : 'all',
  };
}
