// Keeps the page in step with the report and with the reader's choices.
import { analysisPage, type AnalysisPage } from '../../src/pictures/analysis/analysis-page.js';
import type { Shown, View } from '../../src/pictures/analysis/view.js';
import { makeZoomable, type Zoom, type ZoomControls } from './zoom.js';

/** What is kept across reloads. */
export interface ViewState extends View {
  /** The ids of the open <details>. */
  readonly open: readonly string[];
  readonly zooms: Readonly<Record<string, Zoom>>;
}

export const FIRST_STATE: ViewState = { byBlock: false, open: [], zooms: {} };

/** Fires `redraw` after the page has changed, and `change` after the state has. */
export class AnalysisView extends EventTarget {
  shown: Shown | null = null;
  figures: AnalysisPage['figures'] = new Map();
  readonly zoomControls = new Map<string, ZoomControls>();
  private drawn = new Map<string, { text: string; element: Element }>();

  constructor(
    readonly root: HTMLElement,
    public state: ViewState,
  ) {
    super();
    root.replaceChildren();
    const rememberOpen = () => this.remember({ open: [...root.querySelectorAll('details[open]')].map(({ id }) => id) });
    root.addEventListener('toggle', rememberOpen, { capture: true });
  }

  show(shown: Shown | null): void {
    this.shown = shown;
    const start = performance.now();
    const page = shown && analysisPage(shown, this.state);
    this.figures = page?.figures ?? new Map();
    const focused = document.activeElement?.id;
    this.replaceSections(page?.sections ?? new Map());
    this.root.classList.toggle('stale', Boolean(shown?.staleBecause));
    if (focused && document.activeElement?.id !== focused)
      document.getElementById(focused)?.focus({ preventScroll: true });
    this.dispatchEvent(new Event('redraw'));
    // Asking for a size makes the browser lay the page out now, so that the measure includes it.
    void this.root.offsetHeight;
    performance.clearMeasures('redraw');
    performance.measure('redraw', { start });
  }

  /** A zoom belongs to the picture that it was made on, so another focus starts without one. */
  choose(choices: Partial<View>): void {
    this.remember('focus' in choices ? { ...choices, zooms: {} } : choices);
    this.show(this.shown);
  }

  private remember(changes: Partial<ViewState>): void {
    this.state = { ...this.state, ...changes };
    this.dispatchEvent(new Event('change'));
  }

  /** Sections that did not change stay as they are, with their focus, selection and zoom. */
  private replaceSections(sections: AnalysisPage['sections']): void {
    for (const [id, { text, element }] of this.drawn) {
      if (sections.get(id)?.text === text) continue;
      element.remove();
      this.drawn.delete(id);
    }
    let previous: Element | undefined;
    for (const [id, { text }] of sections) {
      if (!this.drawn.has(id)) {
        if (previous) previous.insertAdjacentHTML('afterend', text);
        else this.root.insertAdjacentHTML('afterbegin', text);
        const element = (previous ? previous.nextElementSibling : this.root.firstElementChild)!;
        this.drawn.set(id, { text, element });
        this.enliven(element);
      }
      previous = this.drawn.get(id)!.element;
    }
  }

  private enliven(section: Element): void {
    for (const details of section.querySelectorAll('details')) details.open = this.state.open.includes(details.id);
    for (const figure of section.querySelectorAll('figure')) {
      const svg = figure.querySelector<SVGSVGElement>('.picture')!;
      const keys = 'Arrow keys move through it.';
      const canvas = {
        id: `${figure.id}-canvas`,
        tabIndex: 0,
        role: 'application',
        ariaLabel: `${svg.ariaLabel}. ${keys}`,
      };
      Object.assign(svg.parentElement!, canvas);
      if (!figure.matches('.zoomable')) continue;
      const onZoom = (zoom: Zoom) => this.remember({ zooms: { ...this.state.zooms, [figure.id]: zoom } });
      this.zoomControls.set(figure.id, makeZoomable(svg, this.state.zooms[figure.id], onZoom));
    }
  }
}
