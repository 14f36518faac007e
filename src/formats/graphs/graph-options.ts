/** How to read a graph file. Each is needed only where the file leaves the matter open. */
export interface GraphOptions {
  /** The nodes that are actions, besides those that the file marks. */
  readonly actions?: readonly string[];
  /** The edges of an acyclic graph do run from step t-1 to step t. */
  readonly lagged?: boolean;
  /** As `lagged`, and every latent also depends on its own past. */
  readonly selfLoops?: boolean;
  /** Which graph a matrix is. */
  readonly as?: 'time' | 'action';
  /** What the rows of a matrix stand for. */
  readonly rows?: 'child' | 'parent';
  /** Weights and probabilities above this in absolute value are edges. */
  readonly threshold?: number;
}
