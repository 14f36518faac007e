import { InputError } from '../model/input-error.js';

/**
 * What the user has to say before a file can be read:
 * - `key`: which array of an archive, written `file.npz:key`;
 * - `rows`, `as`, `threshold`, `actions`: the graph option of that name;
 * - `lagged`: whether an acyclic graph is to be read with `lagged` or with `selfLoops`.
 */
export type Decision = 'key' | 'rows' | 'as' | 'threshold' | 'actions' | 'lagged';

/** A file with more than one reading. The message names the option to add; an editor can ask the question instead. */
export class NeedsDecision extends InputError {
  constructor(
    readonly decision: Decision,
    message: string,
    /** For `key`, the archive's arrays; for `actions`, the nodes that may be actions. */
    readonly choices: readonly string[] = [],
  ) {
    super(message);
  }
}
