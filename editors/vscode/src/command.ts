import { accessSync, constants, statSync } from 'node:fs';
import * as path from 'node:path';

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * The full path of the program that the setting names.
 *
 * Left to the system, a bare name could run a file of the workspace: Windows looks in the working folder first, and
 * `PATH` may have relative entries. So only its absolute ones are searched, and a relative path needs `trustedFolder`.
 */
export function findCommand(setting: string, searchPath: string, trustedFolder?: string): string | undefined {
  const folders = path.basename(setting) === setting ? searchPath.split(path.delimiter) : [trustedFolder ?? ''];
  const places = path.isAbsolute(setting)
    ? [setting]
    : folders.map((folder) => path.join(folder.replaceAll('"', ''), setting));
  const ending = process.platform === 'win32' && !setting.toLowerCase().endsWith('.exe') ? '.exe' : '';
  return places.map((place) => place + ending).find((file) => path.isAbsolute(file) && isProgram(file));
}
