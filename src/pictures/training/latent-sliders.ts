// The controls that move a run's latents by hand.
import { learnedNames } from '../../learning/runs/run-words.js';
import type { Views } from '../../learning/runs/views/views.js';
import { groupBy, range } from '../../math/partition.js';
import { markup, type Markup } from '../markup.js';
import { slotMembers, slotName, slotTone } from './slot-style.js';

/** A slider counts these from one end of its latent's usual range to the other. */
export const SLIDER_STEPS = 50;

export function latentSliders({ slots, ranges, examples }: Views): Markup {
  const names = learnedNames(ranges.length);
  const starts = examples.map(
    (_, i) => markup`<button data-example="${i}" aria-label="Start from example ${i + 1}">${i + 1}</button>`,
  );
  const members = slotMembers(slots);
  const groups = [...groupBy(range(names.length), (latent) => members[latent].slot)].map(
    ([slot, latents]) =>
      markup`<fieldset data-tone="${slotTone(slot)}"><legend>${slotName(slot)}</legend>${latents.map(
        (latent) => markup`<label><code>${names[latent]}</code>
        <input type="range" min="0" max="${SLIDER_STEPS}" aria-label="${names[latent]}"><span aria-hidden="true"></span></label>`,
      )}</fieldset>`,
  );
  return markup`<div class="sliders">${groups}</div>
    <div class="starts"><span class="muted">Start from example</span>${starts}</div>
    <p class="trouble" role="alert" hidden></p>`;
}
