import * as vscode from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';
import { findCommand } from './command';

let client: LanguageClient | undefined;

function command(folder = vscode.workspace.workspaceFolders?.[0]): string {
  const setting = vscode.workspace.getConfiguration('waitscript').get('path', 'waitscript');
  const trustedFolder = vscode.workspace.isTrusted ? folder?.uri.fsPath : undefined;
  const found = findCommand(setting, process.env.PATH ?? '', trustedFolder);
  if (found === undefined) {
    throw new Error(
      `"${setting}" was not found. Install the waitscript command, or give its full path in the setting waitscript.path.`,
    );
  }
  return found;
}

async function restart(): Promise<void> {
  await deactivate();
  try {
    client = new LanguageClient(
      'waitscript',
      'Waitscript',
      { command: command(), args: ['lsp'] },
      {
        documentSelector: ['file', 'untitled'].map((scheme) => ({ scheme, language: 'waitscript' })),
        initializationOptions: { hasGrammar: true },
      },
    );
    await client.start();
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    void vscode.window.showErrorMessage(`Could not start Waitscript's language server: ${cause}`);
  }
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand('waitscript.restart', restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration('waitscript.path')) {
        await restart();
      }
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory('waitscript', {
      createDebugAdapterDescriptor: ({ workspaceFolder }) =>
        new vscode.DebugAdapterExecutable(command(workspaceFolder), ['dap'], { cwd: workspaceFolder?.uri.fsPath }),
    }),
    vscode.debug.registerDebugConfigurationProvider('waitscript', {
      // F5 without a launch.json gives an empty configuration, and plays the open file.
      resolveDebugConfiguration: (_folder, configuration) =>
        configuration.type ? configuration : { type: 'waitscript', request: 'launch', name: 'Play', file: '${file}' },
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}
