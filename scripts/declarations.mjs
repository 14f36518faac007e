// Writes the library's type declarations to dist/types, or to the folder given. Only the statements that the entry's
// exports reach are kept: the others mention packages that are bundled, and so are not installed beside the library.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';

const ROOT = path.resolve(import.meta.dirname, '..');
const OUT = path.resolve(process.argv[2] ?? path.join(ROOT, 'dist/types'));
const { config } = ts.readConfigFile(path.join(ROOT, 'tsconfig.json'), ts.sys.readFile);
const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, ROOT);

const emitted = new Map();
const roots = fileNames.filter((file) => file.endsWith('/library.entry.ts') || file.endsWith('.d.ts'));
const emitting = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
ts.createProgram(roots, { ...options, ...emitting, rootDir: path.join(ROOT, 'src'), outDir: OUT }).emit(
  undefined,
  (file, text) => emitted.set(path.resolve(file), ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true)),
);

/** For each file, the top-level names that are needed. */
const needed = new Map();
const entry = path.join(OUT, 'library/library.entry.d.ts');
for (const statement of emitted.get(entry).statements) for (const name of namesOf(statement)) need(entry, name);

for (const [file, names] of needed) {
  const kept = emitted.get(file).statements.flatMap((statement) => {
    const used = namesOf(statement).filter((name) => names.has(name));
    if (used.length === 0) return [];
    if (!ts.isImportDeclaration(statement)) return statement.getFullText().trim();
    const specifiers = specifiersOf(statement).filter(({ name }) => names.has(name.text));
    const list = specifiers.map((specifier) => specifier.getText().replace(/^type /, '')).join(', ');
    return `import type { ${list} } from ${statement.moduleSpecifier.getText()};`;
  });
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, `${kept.join('\n')}\nexport {};\n`);
}

function need(file, name) {
  const names = needed.get(file) ?? needed.set(file, new Set()).get(file);
  if (names.has(name)) return;
  names.add(name);
  const needFrom = ({ text: module }, imported) => {
    if (!module.startsWith('.'))
      throw new Error(`${file} needs ${imported} from ${module}, which users will not have.`);
    need(path.resolve(path.dirname(file), module.replace(/\.js$/, '.d.ts')), imported);
  };
  const visit = (node) => {
    if (ts.isImportTypeNode(node)) needFrom(node.argument.literal, node.qualifier.getText());
    else if (ts.isIdentifier(node) && node.parent.name !== node) need(file, node.text);
    ts.forEachChild(node, visit);
  };
  for (const statement of emitted.get(file).statements.filter((each) => namesOf(each).includes(name))) {
    const specifier = specifiersOf(statement).find((each) => each.name.text === name);
    if (statement.moduleSpecifier) needFrom(statement.moduleSpecifier, (specifier.propertyName ?? specifier.name).text);
    else visit(statement);
  }
}

function namesOf(statement) {
  const declarations =
    statement.declarationList?.declarations ?? (statement.name ? [statement] : specifiersOf(statement));
  return declarations.map(({ name }) => name.text);
}

function specifiersOf(statement) {
  return (statement.importClause?.namedBindings ?? statement.exportClause)?.elements ?? [];
}
