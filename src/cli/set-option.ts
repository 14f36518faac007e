import { InvalidArgumentError, Option } from 'commander';
import type { ParamValues } from '../language/set-params.js';

/** `--set NAME=VALUE`. The command's parsed options then have the `set` that `readModelSource` takes. */
export function setOption(): Option {
  return new Option('--set <name=value>', "replace the value of one of the model's params (repeatable)").argParser(
    (text: string, earlier?: ParamValues): ParamValues => {
      const [, name, value] = /^(.+?)=(.*)$/s.exec(text) ?? [];
      if (name === undefined) throw new InvalidArgumentError('Expected NAME=VALUE, such as slots=3.');
      return { ...earlier, [name]: value };
    },
  );
}
