// @ts-check
// Writes the parser, and the highlight queries of Helix and Zed. With `--check`, it only fails if any would change.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** @type {Record<string, [helix: string, zed: string] | undefined>} Every capture of queries/highlights.scm. */
const CAPTURES = {
  attribute: ['attribute', 'attribute'],
  boolean: ['constant.builtin.boolean', 'boolean'],
  comment: ['comment', 'comment'],
  'comment.documentation': ['comment.line.documentation', 'comment.doc'],
  constant: ['constant', 'constant'],
  'constant.builtin': ['constant.builtin', 'constant'],
  'constant.variant': ['type.enum.variant', 'variant'],
  function: ['function', 'function'],
  'function.call': ['function', 'function'],
  'function.method.call': ['function.method', 'function'],
  keyword: ['keyword', 'keyword'],
  'keyword.conditional': ['keyword.control.conditional', 'keyword'],
  'keyword.coroutine': ['keyword.control', 'keyword'],
  'keyword.function': ['keyword.function', 'keyword'],
  'keyword.modifier': ['keyword.storage.modifier', 'keyword'],
  'keyword.repeat': ['keyword.control.repeat', 'keyword'],
  'keyword.return': ['keyword.control.return', 'keyword'],
  'keyword.type': ['keyword.storage.type', 'keyword'],
  label: ['label', 'label'],
  module: ['namespace', 'type'],
  number: ['constant.numeric.integer', 'number'],
  'number.float': ['constant.numeric.float', 'number'],
  operator: ['operator', 'operator'],
  'punctuation.bracket': ['punctuation.bracket', 'punctuation.bracket'],
  'punctuation.delimiter': ['punctuation.delimiter', 'punctuation.delimiter'],
  'punctuation.special': ['punctuation.special', 'punctuation.special'],
  string: ['string', 'string'],
  'string.escape': ['constant.character.escape', 'string.escape'],
  'string.special': ['string.special', 'string.special'],
  type: ['type', 'type'],
  'type.builtin': ['type.builtin', 'type.builtin'],
  variable: ['variable', 'variable'],
  'variable.builtin': ['variable.builtin', 'variable.special'],
  'variable.member': ['variable.other.member', 'property'],
  'variable.parameter': ['variable.parameter', 'variable.parameter'],
};

/** @param {0 | 1} column */
function highlights(column) {
  const patterns = readFileSync('queries/highlights.scm', 'utf8').replace(/^;.*\n/gm, '');
  const renamed = patterns.replace(/(?<= @)[a-z.]+/g, (name) => {
    const names = CAPTURES[name];
    if (!names) throw new Error(`@${name} has no names for Helix and Zed in generate.js`);
    return names[column];
  });
  return `; Generated from editors/tree-sitter/queries/highlights.scm.\n${renamed}`;
}

/** @returns {[path: string, text: string][]} Only what an editor needs to build it. */
function parser() {
  const folder = mkdtempSync(join(tmpdir(), 'waitscript-parser-'));
  try {
    execFileSync('tree-sitter', ['generate', '--output', folder], { stdio: 'inherit' });
    const names = ['parser.c', 'grammar.json', 'tree_sitter/parser.h'];
    return names.map((name) => [`src/${name}`, readFileSync(join(folder, name), 'utf8')]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

process.chdir(import.meta.dirname);
const files = new Map(parser())
  .set('../helix/queries/waitscript/highlights.scm', highlights(0))
  .set('../zed/languages/waitscript/highlights.scm', highlights(1));

for (const [path, text] of files) {
  if (!process.argv.includes('--check')) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    console.error(`${path} is out of date: run generate.js, with the tree-sitter that package.json names`);
    process.exitCode = 1;
  }
}
