import { splitElement, writeName } from '../../language/names.js';
import { readModel, type Reading } from '../../language/read-model.js';
import { InputError } from '../../model/input-error.js';
import type { ModelFiles } from '../../model/model-files.js';

/** The latents that these names stand for. They read as in `expect identified`, and need no quotes. */
export function resolveTargets({ model, source }: Reading, files: ModelFiles, names: readonly string[]): number[] {
  const latents = new Map(model.latents.map(({ name }, latent) => [name, latent]));
  const groups = new Set([...model.latents, ...model.factors].flatMap(({ name }) => [name, splitElement(name)?.array]));
  const typed = names.map((name) => name.trim().replace(/,$/, '').normalize());
  const targets = typed.flatMap((name) => latents.get(name) ?? []);
  const others = typed.filter((name) => !latents.has(name));
  if (others.length > 0) {
    const list = others.map((name) => (groups.has(name) ? writeName(name) : name.replace(/[\r\n#]/g, ' '))).join(', ');
    const claimed = readModel(`${source.text}\nexpect identified ${list}`, files);
    const fault = claimed.findings.find(({ span }) => span.start > source.text.length);
    const claim = claimed.model.claims.at(-1);
    if (fault || claim?.kind !== 'identified' || claim.span.start <= source.text.length) {
      throw new InputError(`Cannot use ${others.join(', ')} as a target. ${fault?.message ?? ''}`.trim(), 'usage');
    }
    targets.push(...claim.latents);
  }
  return [...new Set(targets)].sort((a, b) => a - b);
}
