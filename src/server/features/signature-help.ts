import type { SignatureHelp } from 'vscode-languageserver';
import { FUNCTIONS, isFunctionName } from '../../language/builtin-names.js';
import type { Source } from '../../language/read-model.js';
import { bracketStep, isName, nameOf, T } from '../../language/syntax/tokens.js';
import { tokensAround } from './lookup.js';

/** The innermost call that is open at an offset. */
export function signatureAt(source: Source, offset: number): SignatureHelp | undefined {
  const open: { callee?: string; commas: number }[] = [];
  const tokens = tokensAround(source, offset).filter(({ startOffset }) => startOffset < offset);
  tokens.forEach((token, position) => {
    const isCall = token.tokenType === T.OpenRound && isName(tokens[position - 1]);
    if (bracketStep(token) > 0)
      open.push({ callee: isCall ? nameOf(tokens[position - 1]).text : undefined, commas: 0 });
    if (bracketStep(token) < 0) open.pop();
    if (token.tokenType === T.Comma && open.length > 0) open.at(-1)!.commas++;
  });
  const { callee, commas } = open.findLast((bracket) => bracket.callee) ?? {};
  const definition = source.names.globals.find(({ kind, name }) => kind === 'function' && name.text === callee)
    ?.statements[0];
  const builtIn = callee !== undefined && isFunctionName(callee) && !definition ? FUNCTIONS[callee] : undefined;
  const parameters =
    definition?.kind === 'let'
      ? definition.parameters!.map(({ text }) => text)
      : builtIn?.usage.slice(callee!.length + 1, -1).split(', ');
  if (!parameters) return undefined;
  let start = callee!.length + 1;
  const places = parameters.map((name) => ({ label: [start, (start += name.length + 2) - 2] as [number, number] }));
  const label = `${callee}(${parameters.join(', ')})`;
  return {
    signatures: [{ label, documentation: builtIn?.meaning, parameters: places }],
    activeSignature: 0,
    activeParameter: parameters.at(-1) === '...' ? Math.min(commas!, parameters.length - 1) : commas,
  };
}
