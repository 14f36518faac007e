import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { formatNumber, markup } from '../../src/pictures/markup.js';
import type { Chart, Series } from '../../src/pictures/training/curve-charts.js';

const HEIGHT = 130;
const FEW_POINTS = 12;
const COLOURS = ['blue', 'mixed', 'good', 'purple', 'bad'];
const DASHES = [[], [6, 3], [2, 2]];

/** Line charts that are updated in place. A canvas keeps its pixels, so they are redrawn when the theme changes. */
export class Charts {
  private plots: uPlot[] = [];
  /** The titles and labels that the plots were made for. */
  private layout = '';

  constructor(private readonly container: HTMLElement) {
    const theme = new MutationObserver(() => this.plots.forEach((plot) => plot.redraw(false, true)));
    for (const element of [document.documentElement, document.body]) theme.observe(element, { attributes: true });
    new ResizeObserver(() => this.plots.forEach((plot) => plot.setSize(sizeIn(plot.root.parentElement!)))).observe(
      container,
    );
  }

  show(charts: readonly Chart[]): void {
    const layout = JSON.stringify(charts.map(({ title, series }) => [title, series.map(({ label }) => label)]));
    if (layout !== this.layout) {
      this.layout = layout;
      for (const plot of this.plots) plot.destroy();
      this.container.innerHTML = markup`${charts.map(
        ({ title }) => markup`<figure class="chart"><h3>${title}</h3><div role="group"></div></figure>`,
      )}`.text;
      this.plots = charts.map((chart, i) => createPlot(chart, this.container.children[i].lastChild as HTMLElement));
    }
    charts.forEach(({ title, series, isLogarithmic }, i) => {
      const plot = this.plots[i];
      const drawable = (value: number | null) => (isLogarithmic && value! <= 0 ? null : value);
      const data = uPlot.join(series.map(({ steps, values }) => [[...steps], values.map(drawable)]));
      const { min = -Infinity, max = Infinity } = plot.scales.x;
      const isZoomed = plot.data[0].length > 1 && (min > plot.data[0][0] || max < plot.data[0].at(-1)!);
      plot.setData(data, !isZoomed);
      plot.root.parentElement!.ariaLabel = `${title}: ${data[0].length} points, up to step ${data[0].at(-1)}`;
    });
  }
}

function createPlot({ series, isLogarithmic }: Chart, element: HTMLElement): uPlot {
  const axis: uPlot.Axis = {
    stroke: () => themed('muted'),
    font: `11px ${getComputedStyle(document.body).fontFamily}`,
    grid: { stroke: () => themed('surface'), width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map(tickText),
  };
  const options: uPlot.Options = {
    ...sizeIn(element),
    scales: { x: { time: false }, y: isLogarithmic ? { distr: 3 } : { range: usualRange } },
    axes: [
      { ...axis, size: 24 },
      { ...axis, size: 42, space: 26, ...(isLogarithmic && { grid: { ...axis.grid, filter: powersOfTen } }) },
    ],
    padding: [8, 14, 0, 0],
    series: [{ label: 'step', value: legendValue }, ...series.map(lineOptions)],
    legend: { markers: { width: 0, fill: (_, i) => `var(--${colourOf(series[i - 1])})` } },
    cursor: { y: false, sync: { key: 'run' } },
  };
  return new uPlot(options, [[], ...series.map(() => [])], element);
}

function powersOfTen(_: uPlot, ticks: number[]): (number | null)[] {
  return ticks.map((tick) => (tick.toExponential(0).startsWith('1') ? tick : null));
}

/** A logarithmic axis has ticks without labels. */
function tickText(tick: number | null): string {
  if (tick === null) return '';
  return Math.abs(tick) >= 1000 ? `${formatNumber(tick / 1000, 4)}k` : formatNumber(tick, 4);
}

/** Leaves out spikes that would flatten everything else. */
function usualRange(plot: uPlot, min: number, max: number): uPlot.Range.MinMax {
  const bounds = plot.data.slice(1).flatMap((values) => {
    const sorted = (values as (number | null)[]).filter((value) => typeof value === 'number').sort((a, b) => a - b);
    const cut = Math.floor(0.05 * sorted.length);
    return sorted.length > 0 ? [sorted[cut], sorted[sorted.length - 1 - cut]] : [];
  });
  const [low, high] = [Math.min(...bounds), Math.max(...bounds)];
  const margin = high > low ? 3 * (high - low) : Infinity;
  return uPlot.rangeNum(Math.max(min, low - margin), Math.min(max, high + margin), 0.1, true);
}

function lineOptions(series: Series): uPlot.Series {
  return {
    label: series.label,
    stroke: () => themed(colourOf(series)),
    width: 1.5,
    dash: DASHES[Math.floor(series.style / COLOURS.length) % DASHES.length],
    // One point alone draws no line.
    points: {
      show: (plot, i) => (plot.data[i] as unknown[]).filter((value) => typeof value === 'number').length < FEW_POINTS,
      size: 4,
      width: 0,
      fill: () => themed(colourOf(series)),
    },
    value: legendValue,
  };
}

/** The value under the pointer, or the nearest before it; without a pointer, the latest. */
function legendValue(plot: uPlot, _: number, series: number, at: number | null): string {
  const values = plot.data[series] as (number | null | undefined)[];
  const value = values.findLast((entry, i) => entry !== undefined && i <= (at ?? Infinity));
  return typeof value === 'number' ? formatNumber(value) : '–';
}

function colourOf({ style }: Series): string {
  return COLOURS[style % COLOURS.length];
}

function themed(colour: string): string {
  return getComputedStyle(document.body).getPropertyValue(`--${colour}`);
}

function sizeIn(element: HTMLElement) {
  return { width: element.clientWidth, height: HEIGHT };
}
