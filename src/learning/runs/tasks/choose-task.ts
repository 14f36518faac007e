import type { Model } from '../../../model/model.js';
import { METHODS, type Method } from '../../methods.js';
import { hasMechanisms } from '../../simulation/dynamics.js';
import { asksFor, type RunRequest } from '../request.js';
import { graphTask } from './graph-task.js';
import { slotTask } from './slot-task.js';
import type { Task } from './task.js';

const TASKS = { graph: graphTask, slots: slotTask };

export function taskOf(method: Method): Task {
  return TASKS[METHODS[method].learns];
}

/** By the method, else by the options, else by whether the model has mechanisms or only a generator. */
export function chooseTask(request: RunRequest, model: Model | undefined): Task {
  if (request.method) return taskOf(request.method);
  if (asksFor('slots', request)) return slotTask;
  return asksFor('graph', request) || !model?.generator || hasMechanisms(model) ? graphTask : slotTask;
}
