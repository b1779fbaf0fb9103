import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { after, test } from 'node:test';
import { findCommand } from '../src/command';

const around = mkdtempSync(path.join(tmpdir(), 'waitscript-'));

function programIn(folder: string): string {
  const file = path.join(around, folder, process.platform === 'win32' ? 'waitscript.exe' : 'waitscript');
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, '', { mode: 0o755 });
  return file;
}

const installed = programIn('bin');
const built = programIn('workspace/target');
const workspace = path.dirname(programIn('workspace'));
process.chdir(workspace);

after(() => {
  process.chdir(tmpdir());
  rmSync(around, { recursive: true });
});

void test('a name is found in the absolute entries of PATH, and never in the workspace', () => {
  const relative = ['', '.', 'target'].join(path.delimiter);
  assert.equal(findCommand('waitscript', relative, workspace), undefined);
  assert.equal(findCommand('waitscript', [relative, around, path.dirname(installed)].join(path.delimiter)), installed);
});

void test('a full path is taken if a program is there', () => {
  assert.equal(findCommand(built, ''), built);
  assert.equal(findCommand(workspace, ''), undefined);
});

void test('a relative path needs a trusted workspace', () => {
  assert.equal(findCommand('target/waitscript', workspace), undefined);
  assert.equal(findCommand('target/waitscript', '', workspace), built);
});
