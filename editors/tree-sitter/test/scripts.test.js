// @ts-check
// Holds the grammar against the compiler. Needs `tree-sitter` and `waitscript` on PATH.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

/** @typedef {{ name: string, text: string }} Script */

const GRAMMAR = join(import.meta.dirname, '..');
const ROOT = join(GRAMMAR, '../..');
const scratch = mkdtempSync(join(tmpdir(), 'waitscript-grammar-'));
after(() => {
  rmSync(scratch, { recursive: true });
});

/**
 * @param {string} program
 * @param {string[]} words
 */
function run(program, ...words) {
  // A library folder of its own, so that the parser is never one from another checkout.
  const env = { ...process.env, TREE_SITTER_LIBDIR: scratch, NO_COLOR: '1' };
  const outcome = spawnSync(program, words, { cwd: GRAMMAR, env, encoding: 'utf8', maxBuffer: 1 << 28 });
  assert.ifError(outcome.error);
  return outcome;
}

/** @param {string} path */
const read = (path) => readFileSync(join(ROOT, path), 'utf8');

/** @param {string[]} patterns */
const tracked = (...patterns) =>
  execFileSync('git', ['ls-files', '-z', ...patterns], { cwd: ROOT, encoding: 'utf8' }).split('\0').slice(0, -1);

/** @param {string} text @returns {Script} */
const script = (text) => ({ name: text, text });

/** @param {Script[]} scripts */
function write(scripts) {
  const folder = join(mkdtempSync(join(scratch, 'set-')), 'scripts');
  mkdirSync(folder);
  const files = scripts.map(({ name, text }, index) => ({ name, text, path: join(folder, `${String(index)}.wait`) }));
  for (const { path, text } of files) writeFileSync(path, text);
  writeFileSync(`${folder}.txt`, files.map(({ path }) => path).join('\n'));
  return { folder, list: `${folder}.txt`, files };
}

/**
 * Those with an ERROR or MISSING node.
 * @param {Script[]} scripts
 */
function refusedByGrammar(scripts) {
  const { list, files } = write(scripts);
  const { stdout, stderr } = run('tree-sitter', 'parse', '--quiet', '--stat', '--paths', list);
  const refused = files.filter(({ path }) => stdout.includes(path));
  const totals = `Total parses: ${String(files.length)}; successful parses: ${String(files.length - refused.length)};`;
  assert.ok(stdout.includes(totals), stdout + stderr);
  return refused;
}

/**
 * The formatter only parses, so an error that it places in a file is a syntax error.
 * @param {Script[]} scripts
 */
function refusedByCompiler(scripts) {
  const { folder, files } = write(scripts);
  const { stderr } = run('waitscript', 'fmt', '--check', folder);
  assert.match(stderr, new RegExp(` of ${String(files.length)} files?\\n`));
  return files.filter((_, index) => stderr.includes(`/${String(index)}.wait:`));
}

/** @param {Script[]} scripts */
const names = (scripts) => scripts.map(({ name }) => name);

/** @param {Script[]} scripts */
function assertBothAccept(scripts) {
  const refused = { compiler: names(refusedByCompiler(scripts)), grammar: names(refusedByGrammar(scripts)) };
  assert.deepEqual(refused, { compiler: [], grammar: [] });
}

/**
 * The tree of each, without positions.
 * @param {Script[]} scripts
 */
function trees(scripts) {
  const { stdout } = run('tree-sitter', 'parse', '--no-ranges', '--paths', write(scripts).list);
  const found = stdout.split(/^(?=\(source_file)/m);
  assert.equal(found.length, scripts.length);
  return found;
}

/** @param {'reserved' | 'special'} kind */
function keywords(kind) {
  const table = new RegExp(`^    ${kind} \\{([^}]*)\\}`, 'm').exec(read('compiler/src/syntax/token.rs'));
  const words = table?.[1].match(/(?<=")[a-z]+(?=")/g) ?? [];
  assert.ok(words.length > 20);
  return words;
}

const FILES = tracked(':(icase)*.wait').map((name) => ({ name, text: read(name) }));
const BLOCKS = tracked('README.md', 'docs/*.md').flatMap((page) =>
  [...read(page).matchAll(/^ *```wait\b.*\n([^]*?)^ *```/gm)].map(([, text], index) => ({
    name: `${page}, block ${String(index + 1)}`,
    text,
  })),
);
const refused = new Set(names(refusedByCompiler([...FILES, ...BLOCKS])));
const VALID = [...FILES, ...BLOCKS].filter(({ name }) => !refused.has(name));

void test('every script of the repository parses, unless the compiler finds a syntax error in it', (context) => {
  context.diagnostic(JSON.stringify({ files: FILES.length, blocks: BLOCKS.length, withSyntaxErrors: refused.size }));
  assert.ok(FILES.length > 500 && BLOCKS.length > 40 && refused.size < FILES.length / 10);
  assert.deepEqual(names(refusedByGrammar(VALID)), []);
});

void test('a byte order mark, line endings and other white space change no tree', () => {
  const plain = trees(VALID);
  /** @type {((text: string) => string)[]} */
  const savings = [
    (text) => `\u{feff}${text.replace(/^\u{feff}/u, '').replace(/\r?\n/g, '\r\n')}`,
    (text) => text.replace(/\r?\n/g, '\r').replaceAll('    ', '\t'),
    (text) => text.replaceAll('    ', '\u{3000}\u{2003}').replaceAll(' ', '\u{a0}'),
  ];
  for (const save of savings) {
    const saved = VALID.map(({ name, text }) => ({ name, text: save(text) }));
    assertBothAccept(saved);
    const found = trees(saved);
    assert.deepEqual(names(saved.filter((_, index) => found[index] !== plain[index])), []);
  }
});

void test('a special word, or a name beyond ASCII, stands wherever a name can', () => {
  const uses = `in N
    module N
    N = N  N += 1  N(N)  N.N = N.N(N: N)  N[N] = N[N]  N?.N(N => N)  N() as N  global.N = N
    x = 1 N = 2 F() N() yield N.x = 1 if (N) { N = N } N()
    state N = N  param N: N = N  global N: N.N? = N  shared const N: [N: N] = [N: N]
    handle N  event N  event N(N: N)  struct N { N: N }  enum N { N, N(N: N) }  script N in N { N() }
    scope N : N { this: N  handler N()  handler once N() -> N  wait function N(N: N) -> N  event N }
    function N(N: N = N) -> N { var N = N else { return N } N() return N }
    spawn N()  spawn N.N() as N  spawn push N()  x = spawn N[N].N()  jump N()  jump N.N()
    @N for (N, N in N..N by N) { break @N }  @N while (var N = N) { continue @N; break @N N() }
    switch (N) { case N, N { } case N(N) { } }
    choose N { option N { } @N option N if (N) once { } option N once { } option N() { } }  choose N.N(N) { }
    test 'a' { mock N(N) { } mock N.N() { } }  skippable (N) { }
    @was(N, N.N, 'a'.N) state x = '{N} {N:02} {N ? N : N} {N:plural(N: "#")}'`.split('\n');
  const words = [...keywords('special'), 'skippable', 'plural', 'was', 'größe', 'e\u{301}te\u{301}', '体力', '_'];
  const scripts = words.flatMap((word) => uses.map((use) => script(use.replaceAll('N', word))));
  assertBothAccept(scripts);
  const [plain, found] = [trees(uses.map(script)), trees(scripts)];
  assert.deepEqual(names(scripts.filter((_, index) => found[index] !== plain[index % uses.length])), []);
});

void test('both refuse a reserved word as a name, and other mistakes', () => {
  const mistakes = ["x = 'open\ny = 1'", "x = '}'", "x = '\\q'", 'F(1', 'x = 1 +', 'return 1 F()', '(F())', '/* open'];
  const scripts = [...keywords('reserved').map((word) => `var ${word} = 1`), ...mistakes].map(script);
  assert.deepEqual(names(refusedByCompiler(scripts)), names(scripts));
  assert.deepEqual(names(refusedByGrammar(scripts)), names(scripts));
});

void test('the corpus and the highlights are as expected', () => {
  const { status, stdout, stderr } = run('tree-sitter', 'test');
  assert.equal(status, 0, stdout + stderr);
});

void test('every query of every editor compiles, and finds something', () => {
  const queries = tracked('editors/*.scm');
  assert.ok(queries.length > 5);
  for (const query of queries) {
    const { status, stdout, stderr } = run('tree-sitter', 'query', join(ROOT, query), 'test/highlight/all.wait');
    assert.ok(status === 0 && stdout.includes('capture:'), `${query}: ${stderr}`);
  }
});
