import * as vscode from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';

let client: LanguageClient | undefined;

function command(): string {
  return vscode.workspace.getConfiguration('waitscript').get('path', 'waitscript');
}

async function restart(): Promise<void> {
  await deactivate();
  client = new LanguageClient(
    'waitscript',
    'Waitscript',
    { command: command(), args: ['lsp'] },
    {
      documentSelector: ['file', 'untitled'].map((scheme) => ({ scheme, language: 'waitscript' })),
      initializationOptions: { hasGrammar: true },
    },
  );
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(
      `Could not run "${command()} lsp". Install the waitscript command, or give its path in the setting waitscript.path.`,
    );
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
      createDebugAdapterDescriptor: (session) =>
        new vscode.DebugAdapterExecutable(command(), ['dap'], { cwd: session.workspaceFolder?.uri.fsPath }),
    }),
    vscode.debug.registerDebugConfigurationProvider('waitscript', {
      // F5 without a launch.json gives an empty configuration, and plays the open file.
      resolveDebugConfiguration: (_folder, configuration) =>
        configuration.type ? configuration : { type: 'waitscript', request: 'launch', name: 'Play', path: '${file}' },
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}
