/** A fault in what the user gave, with a message meant for them: the file, the place, the cause and the way forward. */
export class InputError extends Error {
  constructor(
    message: string,
    /** The command line exits with 1 for `content`, and with 2 for wrong usage or a file that cannot be opened. */
    readonly kind: 'content' | 'usage' = 'content',
  ) {
    super(message);
  }
}
