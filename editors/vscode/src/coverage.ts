import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { findProgram } from "./program";

export async function openCoverage(): Promise<void> {
  const folder = await chosenFolder();
  const program = folder && (await findProgram());
  if (!folder || !program) {
    return;
  }
  const { stdout } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "enumlint: making the coverage page" },
    () =>
      promisify(execFile)(program, ["coverage", "--format", "html"], {
        cwd: folder.uri.fsPath,
        maxBuffer: Infinity,
      }),
  );
  const panel = vscode.window.createWebviewPanel(
    "enumlint.coverage",
    `Enum coverage: ${folder.name}`,
    vscode.ViewColumn.Active,
    { enableScripts: true, localResourceRoots: [], retainContextWhenHidden: true },
  );
  panel.webview.html = stdout;
}

async function chosenFolder(): Promise<vscode.WorkspaceFolder | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    void vscode.window.showErrorMessage("enumlint: open a folder to see its coverage page.");
  }
  return folders.length > 1 ? vscode.window.showWorkspaceFolderPick() : folders[0];
}
