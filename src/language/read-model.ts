import type { Budget } from '../math/budget.js';
import type { ModelFiles } from '../model/model-files.js';
import type { Finding } from '../model/model.js';
import { bindNames, type Names } from './bind-names.js';
import { LIMITS } from './limits.js';
import { error } from './problem.js';
import { Context } from './resolve/context.js';
import { resolveModel, type Resolved } from './resolve/resolve-model.js';
import { parse, type Syntax } from './syntax/parse.js';

/** A text with its statements and names: all that is known without evaluating anything. */
export interface Source extends Syntax {
  readonly text: string;
  readonly names: Names;
}

export interface Reading extends Resolved {
  readonly source: Source;
  /** In the order of the text. */
  readonly findings: Finding[];
}

/** Reads any text. What is wrong with it is in `findings`, and the model is made of the statements that are right. */
export function readModel(text: string, files: ModelFiles): Reading {
  return resolveSource(readSource(text), files);
}

export function readSource(text: string): Source {
  const { statements, findings, complete } = parse(text);
  const names = bindNames(statements);
  return { text, statements, names, complete, findings: [...findings, ...names.findings] };
}

/** Throws `OutOfTime` if it is given a budget and that runs out. */
export function resolveSource(source: Source, files: ModelFiles, budget?: Budget): Reading {
  const context = new Context(source.text, source.names, files, budget);
  const resolved = resolveModel(context, source.statements);
  const findings = [...source.findings, ...context.findings].sort((a, b) => a.span.start - b.span.start);
  if (findings.length > LIMITS.findings) {
    const message = `There are more than ${LIMITS.findings} errors, so the rest are not shown. Is this a model file?`;
    findings.splice(LIMITS.findings, Infinity, error('too-large', message, findings[LIMITS.findings].span));
  }
  return { ...resolved, source, findings };
}
