import type { Decoded } from '../../src/extension/training/panel-messages.js';
import type { Scene, Views } from '../../src/learning/runs/views/views.js';
import { figureMarkup, type Figure } from '../../src/pictures/figure.js';
import { latentSliders, SLIDER_STEPS } from '../../src/pictures/training/latent-sliders.js';
import { sceneFigure } from '../../src/pictures/training/slot-figures.js';
import { valueText } from '../../src/pictures/training/slot-style.js';
import './explorer.css';

/** Sliders for a run's latents, under what its decoder makes of them. They keep their place when the page is redrawn. */
export class Explorer {
  figure?: Figure;
  private readonly element = document.createElement('div');
  private sliders: HTMLInputElement[] = [];
  private views!: Views;
  private scene!: Scene;
  private latents: readonly number[] = [];
  private width = 0;
  /** The latents that are being decoded. Moves in the meantime become one request, so the picture never falls behind. */
  private asked?: readonly number[];
  private isWarm = false;

  constructor(private readonly decode: (latents: readonly number[]) => void) {
    const { element } = this;
    element.addEventListener('input', ({ target }) => this.move(target as HTMLInputElement));
    element.addEventListener('click', ({ target }) => {
      const example = (target as Element).closest<HTMLElement>('[data-example]')?.dataset.example;
      if (example) this.startFrom(Number(example));
    });
    // The decoder loads while the hand is still on its way to a slider.
    for (const type of ['pointerenter', 'focusin']) element.addEventListener(type, () => this.isWarm || this.ask());
  }

  show(place: HTMLElement, views: Views, width: number): void {
    if (this.element.parentElement !== place) place.append(this.element);
    this.width = width;
    // A folder can be replaced by another run while its panel is open.
    if (this.figure && String(views.reference) === String(this.views.reference)) return this.draw(this.scene);
    this.views = views;
    this.element.innerHTML = figureMarkup(sceneFigure(views, views.examples[0], width)).text;
    this.element.firstElementChild!.insertAdjacentHTML('beforeend', latentSliders(views).text);
    this.sliders = [...this.element.querySelectorAll('input')];
    this.startFrom(0);
  }

  receive(answer: Decoded): void {
    const isCurrent = this.asked === this.latents;
    this.asked = undefined;
    const trouble = this.element.querySelector<HTMLElement>('.trouble')!;
    trouble.hidden = 'scene' in answer;
    if ('error' in answer) return void (trouble.textContent = answer.error);
    this.draw(answer.scene);
    if (!isCurrent) this.ask();
  }

  private startFrom(example: number): void {
    const { examples, ranges } = this.views;
    this.latents = examples[example].latents;
    this.sliders.forEach((slider, i) => {
      slider.valueAsNumber = (SLIDER_STEPS * (this.latents[i] - ranges[i].low)) / (ranges[i].high - ranges[i].low) || 0;
      this.label(i);
    });
    this.mark(example);
    this.draw(examples[example]);
  }

  private move(slider: HTMLInputElement): void {
    const latent = this.sliders.indexOf(slider);
    const { low, high } = this.views.ranges[latent];
    this.latents = this.latents.with(latent, low + ((high - low) * slider.valueAsNumber) / SLIDER_STEPS);
    this.label(latent);
    this.mark(undefined);
    this.ask();
  }

  private ask(): void {
    this.isWarm = true;
    if (!this.asked) this.decode((this.asked = this.latents));
  }

  private label(latent: number): void {
    const slider = this.sliders[latent];
    slider.nextElementSibling!.textContent = slider.ariaValueText = valueText(
      this.latents[latent],
      this.views.ranges[latent],
    );
  }

  /** The example that the sliders stand at, if any. */
  private mark(example: number | undefined): void {
    this.element
      .querySelectorAll('[data-example]')
      .forEach((button, i) => (button.ariaPressed = String(i === example)));
  }

  private draw(scene: Scene): void {
    this.scene = scene;
    this.figure = sceneFigure(this.views, scene, this.width);
    this.element.querySelector('.canvas')!.innerHTML = this.figure.picture.text;
  }
}
