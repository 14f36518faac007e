import { Uri, type TreeItem } from 'vscode';

/** What a command is given: text by a code lens, a URI by a menu, an item by the side bar, nothing by the palette. */
export type Subject = string | Uri | TreeItem | undefined;

export function uriOf(subject: Subject): Uri | undefined {
  if (typeof subject === 'string') return Uri.parse(subject);
  return subject instanceof Uri ? subject : subject?.resourceUri;
}
