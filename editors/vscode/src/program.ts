import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";

const SCRIPTS = process.platform === "win32" ? "Scripts" : "bin";
const INSTALL = "Install it with: pipx install PATH_TO_A_CLONE_OF_ENUMLINT";

/** The path of enumlint. If there is none, the user is told how to get it. */
export async function findProgram(): Promise<string | undefined> {
  const configured = vscode.workspace.getConfiguration("enumlint").get<string>("path", "");
  for (const candidate of configured ? meaningsOf(configured) : usualPlaces()) {
    const found = await which(candidate, { nothrow: true });
    if (found) {
      return found;
    }
  }
  void vscode.window.showErrorMessage(
    configured
      ? `The setting enumlint.path names ${configured}, and there is no such program. ${INSTALL}`
      : `enumlint was not found. ${INSTALL}, or set enumlint.path. Then restart the server.`,
  );
  return undefined;
}

function folders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
}

/** A relative path starts from a workspace folder. */
function meaningsOf(configured: string): string[] {
  return [...folders().map((folder) => path.resolve(folder, configured)), configured];
}

function usualPlaces(): string[] {
  const environments = folders().flatMap((folder) =>
    [".venv", "venv"].map((name) => path.join(folder, name, SCRIPTS, "enumlint")),
  );
  return [...environments, "enumlint"];
}
