// What the analysis panel and its host say to each other.
import type { Shown } from '../../pictures/analysis/view.js';
import type { ToggleEdgeParams } from '../../server/protocol.js';
import type { ExportMessage } from '../export/export-message.js';

export type Edge = Omit<ToggleEdgeParams, 'uri'>;

/** `edited` says that the text has moved on, so that the picture fades if the next report is slow to come. */
export type HostMessage = ShowMessage | { readonly type: 'edited' };

/** `shown` is null until the model has a report, and `uri` too while there is no model to follow. */
export interface ShowMessage {
  readonly type: 'show';
  readonly isEdited: boolean;
  readonly uri: string | null;
  readonly shown: Shown | null;
}

/** Things go by name, not by place, since a stale picture's places have moved. */
export type PanelMessage =
  | { readonly type: 'ready' | 'design' | 'exportReport' | 'newModel' | 'revealError' }
  | { readonly type: 'reveal'; readonly name: string }
  | { readonly type: 'revealEdge' | 'toggleEdge'; readonly edge: Edge }
  | ExportMessage;
