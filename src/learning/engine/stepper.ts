// A compiled step whose state (weights, optimiser moments, anything else) is fed back in.
import type { Compiled, Engine, Shapes } from './engine.js';
import { mapValues, type Arrays, type HostTensors, type Tensors } from './tensors.js';

export interface StepDefinition {
  readonly state: HostTensors;
  /** What each step is fed: a batch, random numbers, a learning rate. The names differ from those of the state. */
  readonly inputs: Shapes;
  /** A result named like a part of the state replaces it. The others are reported. */
  step(state: Tensors, inputs: Tensors): Tensors;
}

export class Stepper {
  private constructor(
    private readonly compiled: Compiled,
    private readonly shapes: Shapes,
    /** The whole state. To restore one, assign its arrays here: the steps that follow are the same, bit for bit. */
    readonly arrays: Arrays,
  ) {}

  static async compile(engine: Engine, definition: StepDefinition): Promise<Stepper> {
    const shapes = mapValues(definition.state, ({ shape }) => shape);
    const pick = (all: Tensors, wanted: Shapes) => mapValues(wanted, (_, name) => all[name]);
    const compiled = await engine.compile((all) => definition.step(pick(all, shapes), pick(all, definition.inputs)), {
      ...shapes,
      ...definition.inputs,
    });
    return new Stepper(
      compiled,
      shapes,
      mapValues(definition.state, ({ data }) => data),
    );
  }

  /** Takes one step, and gives the results that are not state. */
  async step(inputs: Readonly<Arrays>): Promise<Arrays> {
    const results = await this.compiled.run({ ...this.arrays, ...inputs });
    const reported: Arrays = {};
    for (const name in results) (name in this.shapes ? this.arrays : reported)[name] = results[name];
    return reported;
  }

  /** The state with its shapes. Later steps leave these arrays as they are. */
  get state(): HostTensors {
    return mapValues(this.shapes, (shape, name) => ({ shape, data: this.arrays[name] }));
  }

  dispose(): Promise<void> {
    return this.compiled.dispose();
  }
}
