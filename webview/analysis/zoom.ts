import { select } from 'd3-selection';
import { zoom, zoomIdentity, type D3ZoomEvent } from 'd3-zoom';

/** Scale, and shift across and down. */
export type Zoom = readonly [k: number, x: number, y: number];

export interface ZoomControls {
  readonly zoomIn: () => void;
  readonly zoomOut: () => void;
  readonly fit: () => void;
  readonly pan: (across: number, down: number) => void;
}

const STEP = 1.4;
const PAN_STEP = 30;

/** Drag to pan; pinch, or scroll with Ctrl, to zoom. Plain scrolling is left to the page. */
export function makeZoomable(
  svg: SVGSVGElement,
  initial: Zoom | undefined,
  onZoom: (zoom: Zoom) => void,
): ZoomControls {
  const picture = select(svg);
  const behaviour = zoom<SVGSVGElement, unknown>()
    .scaleExtent([0.5, 8])
    .clickDistance(4)
    .filter((event: MouseEvent) => (event.type === 'wheel' ? event.ctrlKey || event.metaKey : !event.button))
    .wheelDelta(({ deltaY }: WheelEvent) => -Math.max(-30, Math.min(30, deltaY)) / 100)
    .on('zoom.draw', ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      svg.querySelector('.viewport')!.setAttribute('transform', transform.toString());
    });
  picture.call(behaviour).on('dblclick.zoom', null);
  if (initial) behaviour.transform(picture, zoomIdentity.translate(initial[1], initial[2]).scale(initial[0]));
  behaviour.on('end', ({ transform: { k, x, y } }: D3ZoomEvent<SVGSVGElement, unknown>) => onZoom([k, x, y]));
  return {
    zoomIn: () => behaviour.scaleBy(picture, STEP),
    zoomOut: () => behaviour.scaleBy(picture, 1 / STEP),
    fit: () => behaviour.transform(picture, zoomIdentity),
    pan: (across, down) => behaviour.translateBy(picture, -across * PAN_STEP, -down * PAN_STEP),
  };
}
