// What the report says about some of a model's latents, as a label and as sentences.
import { sizeOf } from '../../math/totals.js';
import type { Report, SparsityReport } from '../../analysis/report.js';
import { explainBlock, explainLatent, isGuaranteed, mayMixWith } from '../../analysis/sparsity/explain.js';
import { agreeing, counted, listed } from '../../analysis/wording.js';
import { groupBy, range } from '../../math/partition.js';
import type { Checked } from '../worker/jobs.js';
import type { Fact } from '../worker/facts.js';

const MOST_BLOCKS = 3;

/** The report, unless its verdicts on latents describe only part of the model or may still change. */
export function settledReport({ report, pending }: Checked): Report | undefined {
  return !report || report.broken || (pending && report.sparsity?.guarantee.undecided) ? undefined : report;
}

export function positionsOf({ first, shape }: Fact): number[] {
  return first === undefined || !shape ? [] : range(sizeOf(shape)).map((offset) => first + offset);
}

export class LatentStatus {
  private readonly blockOf = new Map<string, number>();

  constructor(private readonly report: SparsityReport) {
    report.guarantee.blocks.forEach((block, position) => block.forEach((name) => this.blockOf.set(name, position)));
  }

  /** A few words for the latents of one declared name. */
  label(latents: readonly number[]): string {
    const { report } = this;
    if (report.guarantee.void) return 'not guaranteed';
    const blocks = this.mixedBlocks(latents);
    if (blocks.length === 0) return report.guarantee.undecided ? 'undecided' : '✓ identified';
    if (blocks.length > 1 || blocks[0].length < latents.length) {
      const identified = latents.length - blocks.flat().length;
      return `${identified} of ${latents.length} ${report.guarantee.undecided ? 'undecided' : 'identified'}, ${counted(blocks.length, 'mixed block')}`;
    }
    const own = new Set(latents);
    const others = mayMixWith(report, latents[0]).flatMap((other) => (own.has(other) ? [] : report.latents[other]));
    return [
      ...(latents.length > 1 ? ['one block'] : []),
      ...(others.length > 0 ? [`may mix with ${listed(others, 3)}`] : []),
    ].join(', ');
  }

  sentences(latents: readonly number[]): string[] {
    const { report } = this;
    if (latents.length === 1) return [explainLatent(report, latents[0])];
    const identified = latents.filter((latent) => isGuaranteed(report, latent));
    const names = identified.map((latent) => report.latents[latent]);
    const condition = report.guarantee.undecided ? ' if the undecided conditions hold' : '';
    const good =
      names.length === 1
        ? explainLatent(report, identified[0])
        : `${listed(names)} ${agreeing(names, 'is', 'are')} identified${condition}.`;
    const blocks = this.mixedBlocks(latents);
    return [
      ...(names.length > 0 ? [good] : []),
      ...blocks.slice(0, MOST_BLOCKS).map((block) => explainBlock(report, block)),
      ...(blocks.length > MOST_BLOCKS ? [`And ${counted(blocks.length - MOST_BLOCKS, 'more block')}.`] : []),
    ];
  }

  private mixedBlocks(latents: readonly number[]): number[][] {
    const mixed = latents.filter((latent) => !isGuaranteed(this.report, latent));
    return [...groupBy(mixed, (latent) => this.blockOf.get(this.report.latents[latent])).values()];
  }
}
