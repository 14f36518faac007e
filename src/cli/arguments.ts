// Parsers for option values. A bad value is wrong usage, and commander adds the option's name to the message.
import { InvalidArgumentError } from 'commander';

export function wholeNumber(least: number): (text: string) => number {
  return (text) =>
    parse(text, (value) => Number.isSafeInteger(value) && value >= least, `a whole number from ${least}`);
}

export function positiveNumber(text: string): number {
  return parse(text, (value) => value > 0 && value < Infinity, 'a number above 0');
}

export function fraction(text: string): number {
  return parse(text, (value) => value >= 0 && value < 1, 'a number from 0 to below 1');
}

function parse(text: string, accepts: (value: number) => boolean, expected: string): number {
  if (text.trim() === '' || !accepts(Number(text))) throw new InvalidArgumentError(`Expected ${expected}.`);
  return Number(text);
}

export function slotSizes(text: string): number[] {
  if (!/^[1-9]\d*(\s*,\s*[1-9]\d*)*$/.test(text.trim())) throw new InvalidArgumentError('Expected sizes such as 3,3.');
  return text.split(',').map(Number);
}
