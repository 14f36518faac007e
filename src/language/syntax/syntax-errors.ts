// The sentences for text that cannot be parsed, with advice for habits that people bring from other languages.
import { EOF, type IRecognitionException, type IToken } from 'chevrotain';
import { closestName } from '../names.js';
import { Problem, quote, replaceWith } from '../problem.js';
import { STARTS_LINE } from './split-statements.js';
import { bracketStep, isName, K, plainSpelling, STATEMENT_KEYWORDS, T, tokenSpan } from './tokens.js';

/** The exception's message says what was expected. */
export function explainSyntaxError(exception: IRecognitionException, tokens: readonly IToken[]): Problem {
  const { token: seen, message: expected } = exception;
  if (seen.tokenType === EOF) {
    const last = tokens.at(-1)!;
    const continues = [T.Sign, T.Times, T.Equals].includes(last.tokenType);
    const advice = continues ? ' A statement continues on the next line only while a bracket is open.' : '';
    return new Problem('syntax', `Expected ${expected} after ${quote(last.image)}.${advice}`, tokenSpan(last));
  }
  const position = tokens.indexOf(seen);
  const previous = position > 0 ? tokens[position - 1] : undefined;
  const problem = previous && (habit(previous, seen, tokens) ?? missingOperator(exception, previous, tokens));
  if (problem) return problem;
  if (seen.tokenType === T.Stray) return strayCharacter(seen);
  const keywords = [...expected.matchAll(/'([a-z]+)'/g)].map((match) => match[1]);
  const meant = isName(seen) ? closestName(seen.image, keywords) : undefined;
  const message = `Expected ${expected}, but found ${quote(seen.image)}.${meant ? ` Did you mean '${meant}'?` : ''}`;
  return new Problem('syntax', message, tokenSpan(seen), meant ? replaceWith(tokenSpan(seen), meant) : undefined);
}

/** For a line that has no arrow and starts with no keyword. Also says which keyword it seems to stand for. */
export function explainUnknownStatement(tokens: readonly IToken[]): { problem: Problem; keyword?: string } {
  const [first, second] = [tokens[0], tokens.at(1)];
  const at = tokenSpan(first);
  const fail = (message: string, span = at, data?: Problem['finding']['data']) =>
    new Problem('unknown-statement', message, span, data);
  const keyword = isName(second) ? closestName(first.image, STATEMENT_KEYWORDS) : undefined;
  if (keyword) {
    const message = `Unknown statement ${quote(first.image)}. Did you mean '${keyword}'?`;
    return { problem: fail(message, at, replaceWith(at, keyword)), keyword };
  }
  if (first.tokenType === T.Stray) return { problem: strayCharacter(first) };
  if (first.image === '/' && second?.image === '/') {
    const slashes = tokenSpan(first, second);
    return { problem: fail("Comments start with '#'.", slashes, replaceWith(slashes, '#')) };
  }
  if (!isName(first) || first.tokenType === K.for) {
    const message = `A statement cannot start with ${quote(first.image)}. One continues on the next line only while a bracket is open.`;
    return { problem: fail(message) };
  }
  for (let k = 1; k < tokens.length; k++) {
    const pair = tokens[k - 1].image + tokens[k].image;
    const span = tokenSpan(tokens[k - 1], tokens[k]);
    if (pair === '=>' || pair === '->')
      return { problem: fail("Write an edge with '->'.", span, replaceWith(span, '->')) };
    if (pair === '<-' || pair === '--' || tokens[k].image === '←') {
      return { problem: fail("An edge runs from left to right, as in 'parent -> child'.", span) };
    }
  }
  if (tokens.some(isAssignment) && !isName(second)) {
    const message = `This line needs a keyword: 'param' for a constant, 'let' for a named value, 'next' for a mechanism or 'observe' for the generator.`;
    return { problem: fail(message), keyword: '' };
  }
  const choices = STATEMENT_KEYWORDS.join(', ');
  return {
    problem: fail(`Unknown statement ${quote(first.image)}. A line has '->' or starts with one of: ${choices}.`),
  };
}

function habit(previous: IToken, seen: IToken, tokens: readonly IToken[]): Problem | undefined {
  const [at, both] = [tokenSpan(seen), tokenSpan(previous, seen)];
  const pair = previous.image + seen.image;
  if (pair === '**') return new Problem('syntax', "Write a power with '^'.", both, replaceWith(both, '^'));
  const following = tokens.at(tokens.indexOf(seen) + 1);
  const slashes = pair === '//' ? both : seen.image === '/' && following?.image === '/' && tokenSpan(seen, following);
  if (slashes) return new Problem('syntax', "Comments start with '#'.", slashes, replaceWith(slashes, '#'));
  if (seen.image === '<' && following?.tokenType === T.Arrow) {
    return new Problem('syntax', "An edge has one direction. Write 'x -> y' and 'y -> x' on two lines.", at);
  }
  if (seen.image.toLowerCase() === 'or' && tokens[0].tokenType === K.where) {
    return new Problem('syntax', "'where' has no 'or'. For 'x > 0 or y > 0', write 'max(x, y) > 0'.", at);
  }
  if (seen.tokenType === T.Arrow && tokens.find((token) => token.tokenType === T.Arrow) !== seen) {
    return new Problem('syntax', "A statement has one '->'. Put the second edge on a line of its own.", at);
  }
  if (seen.tokenType === T.Equals && tokens[0].tokenType === K.where) {
    return new Problem('syntax', "Compare with '==', not '='.", at, replaceWith(at, '=='));
  }
  if (seen.tokenType === T.Semicolon && !innermostBracket(tokens, seen)) {
    return new Problem('syntax', "Put each statement on a line of its own, without ';'.", at);
  }
  const declares = tokens[0].tokenType === K.latent || tokens[0].tokenType === K.action;
  if (declares && seen.tokenType === T.Comma && bracketStep(previous) < 0 && !innermostBracket(tokens, seen)) {
    const message = 'A domain comes last and covers every name of its statement. Declare the others on a new line.';
    return new Problem('syntax', message, at);
  }
  if (seen.image === '-' && isName(previous) && both.end - both.start === pair.length && !tokens.some(isAssignment)) {
    return new Problem('syntax', "A name with '-' in it needs backticks around it. '_' needs none.", at);
  }
  if (declares && seen.tokenType === K.for) {
    return new Problem('syntax', `A declaration has no 'for'. Give a size, as in '${tokens[0].image} z[10]'.`, at);
  }
  return undefined;
}

/** Two values side by side: a product without `*`, or a list without commas. */
function missingOperator(
  { token: seen, message: expected, context }: IRecognitionException,
  previous: IToken,
  tokens: readonly IToken[],
): Problem | undefined {
  const isAtom = (token: IToken) => isName(token) || token.tokenType === T.Number;
  if (!(isAtom(previous) || bracketStep(previous) < 0) || !(isAtom(seen) || seen.tokenType === T.OpenRound)) return;
  const gap = { start: tokenSpan(previous).end, end: seen.startOffset };
  const insert = (text: string, advice: string) => {
    const message = `Nothing joins ${quote(previous.image)} and ${quote(seen.image)}. ${advice}`;
    const fix = replaceWith({ start: gap.start, end: gap.start }, text, `Insert '${text.trim()}'`);
    return new Problem('missing-operator', message, tokenSpan(seen), fix);
  };
  const before = tokens.slice(0, tokens.indexOf(seen));
  const spaced = gap.end > gap.start;
  if (context.ruleStack.at(-1) === 'matrix' && spaced) {
    const separator = seen.payload === STARTS_LINE ? ';' : ',';
    return insert(separator, "Put ',' between the entries of a row, and ';' between rows.");
  }
  if (seen.tokenType === K.for || seen.tokenType === K.in || /^'[a-z=.]|^one of/.test(expected)) return;
  const [{ tokenType: keyword }] = tokens;
  const hasValue = keyword === K.where || (keyword !== K.factor && before.some(isAssignment));
  if (hasValue || innermostBracket(tokens, seen)) return insert(spaced ? ' *' : ' * ', "Write a product with '*'.");
  const startsDomain = seen.tokenType === T.OpenRound || closestName(seen.image, ['onehot', 'one']);
  if (startsDomain && (keyword === K.latent || keyword === K.action)) {
    const message = `Expected a domain such as 'in (0, 1)', 'in {0, 1}' or 'onehot', but found ${quote(seen.image)}.`;
    return new Problem('syntax', message, tokenSpan(seen));
  }
  if (!isName(seen)) return;
  return insert(',', 'Put a comma between two names, or backticks around a name with spaces.');
}

const isAssignment = (token: IToken) => token.tokenType === T.Equals;

function innermostBracket(tokens: readonly IToken[], before: IToken): IToken | undefined {
  const open: IToken[] = [];
  for (const token of tokens.slice(0, tokens.indexOf(before))) {
    if (bracketStep(token) > 0) open.push(token);
    if (bracketStep(token) < 0) open.pop();
  }
  return open.at(-1);
}

export function explainUnclosed(bracket: IToken): Problem {
  const open = plainSpelling(bracket);
  const message = `This '${open}' is never closed. Add the '${')]}'['([{'.indexOf(open)]}' that ends it.`;
  return new Problem('unclosed-bracket', message, tokenSpan(bracket));
}

function strayCharacter(token: IToken): Problem {
  const { image } = token;
  const at = tokenSpan(token);
  if ('"“”„`'.includes(image)) return new Problem('syntax', `This ${image} is not closed on its line. Close it.`, at);
  if (image === '@') return new Problem('syntax', "Write the matrix product with '*'.", at, replaceWith(at, '*'));
  if (image === '%') return new Problem('syntax', "Comments start with '#', and a remainder is mod(a, b).", at);
  if (image === '²' || image === '³') {
    return new Problem('syntax', "Write a power with '^'.", at, replaceWith(at, `^${image.normalize('NFKC')}`));
  }
  if (image === '\0' || image === '\ufffd') {
    return new Problem('syntax', 'This is not UTF-8 text. Save the file as UTF-8.', at);
  }
  const code = `U+${image.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
  const shown = /[\p{C}\p{M}]/u.test(image) ? code : `'${image}'`;
  return new Problem(
    'syntax',
    `The character ${shown} has no meaning here. In a name, it needs backticks around the name.`,
    at,
  );
}
