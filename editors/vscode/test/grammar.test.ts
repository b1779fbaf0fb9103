// Runs the grammar in the tokenizer that VS Code uses.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import { OnigScanner, OnigString, loadWASM } from 'vscode-oniguruma';
import { INITIAL, Registry, parseRawGrammar } from 'vscode-textmate';

const PATH = 'syntaxes/waitscript.tmLanguage.json';

const grammar = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm'))).then(() => ({
    createOnigScanner: (patterns: string[]) => new OnigScanner(patterns),
    createOnigString: (text: string) => new OnigString(text),
  })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(PATH, 'utf8'), PATH)),
}).loadGrammar('source.waitscript');

/** Each token's text with its innermost scope, and whether any string or comment is left open. */
async function tokenize(text: string): Promise<{ tokens: [string, string][]; isClosed: boolean }> {
  const loaded = await grammar;
  assert.ok(loaded);
  const tokens: [string, string][] = [];
  let state = INITIAL;
  for (const line of text.split(/\r?\n/)) {
    const result = loaded.tokenizeLine(line, state);
    for (const { startIndex, endIndex, scopes } of result.tokens) {
      tokens.push([line.slice(startIndex, endIndex).trim(), scopes.at(-1)?.replace(/\.waitscript$/, '') ?? '']);
    }
    state = result.ruleStack;
  }
  return { tokens, isClosed: state.depth === 1 };
}

const CASES: [string, Record<string, string>][] = [
  ['/// Docs\n// note\n/* a\nb */ x', { '/// Docs': 'comment.line.documentation', '// note': 'comment.line.double-slash', b: 'comment.block', x: 'variable.other' }],
  ['1_000 0xFF 0.25 1e-3 x2', { '1_000': 'constant.numeric', '0xFF': 'constant.numeric', '0.25': 'constant.numeric', '1e-3': 'constant.numeric', x2: 'variable.other' }],
  ['for (i in 0..n)', { '0': 'constant.numeric', '..': 'keyword.operator.range', n: 'variable.other' }],
  [String.raw`'a // b\n{{\q\u{E9}'`, { 'a // b': 'string.quoted.single', '\\n': 'constant.character.escape', '{{': 'constant.character.escape', '\\q': 'invalid.illegal.escape', '\\u{E9}': 'constant.character.escape' }],
  [`'{Name("x") ?? hp:.2} left'`, { Name: 'entity.name.function', x: 'string.quoted.double', hp: 'variable.other', ':.2': 'constant.other.format', left: 'string.quoted.single' }],
  [`'open {brace\nyield`, { yield: 'keyword.control' }],
  [`'a {b' + c`, { c: 'variable.other', '+': 'keyword.operator' }],
  ['in Game\nscope Entity : Game', { in: 'keyword.other', Game: 'entity.name.namespace', Entity: 'entity.name.namespace' }],
  ['handler once interrupt OnTalk()', { handler: 'storage.type.function', 'once interrupt': 'storage.modifier', OnTalk: 'entity.name.function' }],
  ['wait function Öffne(größe: int) -> Loot', { wait: 'storage.modifier', Öffne: 'entity.name.function', größe: 'variable.other', int: 'support.type' }],
  ['shared struct Loot { }\nstate hits = 0\nparam rest = 1', { param: 'storage.type', shared: 'storage.modifier', Loot: 'entity.name.type', state: 'storage.type' }],
  ['@offer spawn push Dance() as npc', { '@offer': 'entity.name.label', spawn: 'keyword.control', push: 'storage.modifier', Dance: 'entity.name.function', as: 'keyword.control' }],
  ['race { }\nsync\n{ }', { race: 'keyword.control', sync: 'keyword.control' }],
  ['race = wait + state * once\nfor (event in all)\nx = sync', { race: 'variable.other', wait: 'variable.other', state: 'variable.other', once: 'variable.other', event: 'variable.other', sync: 'variable.other' }],
  ['module Mines\nshared wait function Dig(dice: rng)', { module: 'keyword.other', Mines: 'entity.name.namespace', shared: 'storage.modifier', rng: 'support.type' }],
  [`$hi 'a {n:plural(one: "# x")} \\\n  b' + c`, { $hi: 'entity.name.tag.line', ':plural': 'constant.other.format', '# x': 'string.quoted.double', b: 'string.quoted.single', c: 'variable.other' }],
  [`choose Menu { option $'a' once { jump F() } }\nskippable (Skip) { }`, { choose: 'keyword.control', option: 'keyword.control', once: 'keyword.control', jump: 'keyword.control', skippable: 'keyword.control' }],
  [`test 'a' { mock F(x) { } }\nvar all: [line] = []`, { test: 'keyword.control', mock: 'keyword.control', line: 'support.type' }],
  ['for (option in all) { jump = test + line }', { option: 'variable.other', jump: 'variable.other', test: 'variable.other', line: 'variable.other' }],
  ['spawn child March()', { child: 'storage.modifier' }],
  ['module = 1\nspawn child.OnUse()', { module: 'variable.other', child: 'variable.other' }],
  ['hero.bag.Push(vec2(1, 2))', { bag: 'variable.other.property', Push: 'entity.name.function.member', vec2: 'entity.name.function' }],
];

for (const [text, expected] of CASES) {
  void test(JSON.stringify(text), async () => {
    const { tokens, isClosed } = await tokenize(text);
    for (const [word, scope] of Object.entries(expected)) {
      assert.deepEqual([...new Set(tokens.filter(([found]) => found === word).map(([, found]) => found))], [scope], word);
    }
    assert.ok(isClosed);
  });
}

void test("every word that the compiler's lexer reserves is coloured", async () => {
  const table = /tokens! \{\s*reserved \{([^}]*)\}/.exec(readFileSync('../../compiler/src/syntax/token.rs', 'utf8'));
  const words = table?.[1]?.match(/(?<=")[a-z]+(?=")/g) ?? [];
  assert.ok(words.length > 20);
  for (const word of words) {
    assert.match((await tokenize(word)).tokens[0]?.[1] ?? '', /^(keyword|storage|constant\.language|variable\.language)/, word);
  }
});

void test('no valid script has an invalid token, a word without a colour, or an end in a string', async () => {
  const paths = ['cases', 'scenarios'].flatMap((kind) => {
    const folder = `../../tests/conformance/${kind}`;
    return readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => `${folder}/${name}`);
  });
  const scripts = paths.filter((path) => path.endsWith('.wait'));
  assert.ok(scripts.length > 100);
  for (const path of scripts) {
    const { tokens, isClosed } = await tokenize(readFileSync(path, 'utf8'));
    const wrong = tokens.filter(([text, scope]) => scope.startsWith('invalid') || (scope === 'source' && /\w/.test(text)));
    assert.deepEqual({ wrong, isClosed }, { wrong: [], isClosed: true }, path);
  }
});
