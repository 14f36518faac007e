import { InputError } from '../model/input-error.js';

const CAUSES: Readonly<Record<string, string | undefined>> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'your disk quota is used up',
  EFBIG: 'a file would pass the limit on its size',
};

/** The error as it is, unless there was no room to write. `next` ends the sentence that says what to do. */
export function explainedIfFull(error: unknown, folder: string, next: string): unknown {
  const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''];
  return cause ? new InputError(`Cannot write in ${folder}: ${cause}. Make room, and ${next}`, 'usage') : error;
}
