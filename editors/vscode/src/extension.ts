// VS Code does not load this in an untrusted workspace: see `capabilities` in package.json.
import * as vscode from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";
import { openCoverage } from "./coverage";
import { findProgram } from "./program";

let client: LanguageClient | undefined;
let lastRestart = Promise.resolve();

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const outputChannel = vscode.window.createOutputChannel("enumlint");
  // One at a time, so that two servers never run.
  const restart = () => {
    const next = () => restartServer(outputChannel);
    lastRestart = lastRestart.then(next, next);
    return lastRestart;
  };
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("enumlint.restart", restart),
    vscode.commands.registerCommand("enumlint.coverage", openCoverage),
    vscode.workspace.onDidChangeConfiguration((change) =>
      change.affectsConfiguration("enumlint") ? restart() : undefined,
    ),
  );
  return restart();
}

export async function deactivate(): Promise<void> {
  const old = client;
  client = undefined;
  if (old?.state === State.Running) {
    await old.dispose();
  }
}

async function restartServer(outputChannel: vscode.OutputChannel): Promise<void> {
  await deactivate();
  const command = await findProgram();
  if (!command) {
    return;
  }
  // A list of members may be in a file of any language.
  const options = { documentSelector: [{ scheme: "file" }], outputChannel };
  client = new LanguageClient("enumlint", { command, args: ["server"] }, options);
  await client.start();
}
