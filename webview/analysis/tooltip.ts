const MARGIN = 8;

const tooltip = document.createElement('div');
tooltip.className = 'tooltip';
tooltip.role = 'status';
tooltip.hidden = true;
document.body.append(tooltip);

/** Under `avoid` where there is room, and otherwise over it, so that it covers nothing that it is about. */
export function showTooltip(explanation: string, hint: string, x: number, avoid: DOMRect): void {
  const line = (text: string, className = '') =>
    Object.assign(document.createElement('p'), { textContent: text, className });
  tooltip.replaceChildren(line(explanation), ...(hint ? [line(hint, 'muted')] : []));
  tooltip.hidden = false;
  const { clientWidth, clientHeight } = document.documentElement;
  const { width, height } = tooltip.getBoundingClientRect();
  const [under, over] = [avoid.bottom + MARGIN, avoid.top - MARGIN - height];
  const lowest = clientHeight - height - MARGIN;
  tooltip.style.top = `${under <= lowest ? under : over >= MARGIN ? over : lowest}px`;
  tooltip.style.left = `${Math.max(MARGIN, Math.min(x - width / 2, clientWidth - width - MARGIN))}px`;
}

export function hideTooltip(): void {
  tooltip.hidden = true;
}
