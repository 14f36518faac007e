// Decodes the latents that it is sent, with the networks of the run in the folder that is its argument.
import { openLiveDecoder } from '../../learning/runs/views/live-decoder.js';
import type { Decoded } from './panel-messages.js';

let decoder: ReturnType<typeof openLiveDecoder> | undefined;

process.on('message', (latents: number[]) => {
  void (decoder ??= openLiveDecoder(process.argv[2]))
    .then(async (decode): Promise<Decoded> => ({ scene: await decode(latents) }))
    .catch((error: Error): Decoded => ({ error: error.message }))
    .then((answer) => process.send!(answer));
});
