import type { MarkupContent } from 'vscode-languageserver';

/** A sentence, or lines of a model. */
export type Paragraph = string | { readonly code: string };

/** Names may hold anything, so no sentence is ever read as Markdown or HTML. */
export function markup(paragraphs: readonly Paragraph[], asMarkdown: boolean): MarkupContent {
  const render = (paragraph: Paragraph) => {
    if (typeof paragraph === 'string') return asMarkdown ? escape(paragraph) : paragraph;
    if (!asMarkdown) return paragraph.code;
    const fence = '`'.repeat(
      (paragraph.code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3),
    );
    return `${fence}ident\n${paragraph.code}\n${fence}`;
  };
  return { kind: asMarkdown ? 'markdown' : 'plaintext', value: paragraphs.map(render).join('\n\n') };
}

/** Brackets alone make no link, so `z[1]` stays readable in editors that show the source. */
function escape(text: string): string {
  return text.trim().replace(/[\\`*_<>&~|#$@]|(?<=\])[(:]|:(?=\/\/)|(?<=www|^\d+)\.|(?<=^\d+)\)|^[-+=]/gi, '\\$&');
}
