// What lowering one network may use. It happens while the file is read, where no budget can stop it, and a few bytes
// of a file can ask for gigabytes of tables or hours of arithmetic on constants.
import { InputError } from '../../../model/input-error.js';

const MAX_NUMBERS = 2 ** 27;
const MAX_WORK = 2 ** 30;

let left = { numbers: Infinity, work: Infinity };

export function withAllowance<Result>(lower: () => Result): Result {
  left = { numbers: MAX_NUMBERS, work: MAX_WORK };
  try {
    return lower();
  } finally {
    left = { numbers: Infinity, work: Infinity };
  }
}

/** To be called before a table or a constant of this size is made. */
export function reserve(numbers: number): number {
  if ((left.numbers -= numbers) < 0) throw new InputError(pastLimit('its tables and constants are', MAX_NUMBERS));
  return numbers;
}

export function spendOnConstants(steps: number): void {
  if ((left.work -= steps) < 0) throw new InputError('its constants take too long to compute');
}

export function pastLimit(subject: string, limit: number): string {
  return `${subject} past the limit of ${limit.toLocaleString('en')} numbers. Export with a batch of 1, or a smaller decoder`;
}
