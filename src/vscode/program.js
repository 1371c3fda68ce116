// Finds the `bodyc` program, and tells the user what to do if it cannot be run.

const { execFile } = require("node:child_process");
const path = require("node:path");
const { promisify } = require("node:util");
const vscode = require("vscode");

const VERSION_TIMEOUT_MS = 30_000;
const CHOOSE = "Choose the program…";

/**
 * The command that runs bodyc for a project. If that does not work, this shows why and gives `undefined`.
 * @param {vscode.Uri} project
 * @returns {Promise<string | undefined>}
 */
async function findProgram(project) {
  const command = configuredCommand(project);
  const problem = await problemWith(command);
  if (!problem) return command;
  const advice = "Unpack the bodyc archive, and then choose the program in it or put it on your PATH.";
  vscode.window.showErrorMessage(`${problem} ${advice}`, CHOOSE).then((choice) => choice && chooseProgram());
  return undefined;
}

/** @param {vscode.Uri} project */
function configuredCommand(project) {
  const setting = vscode.workspace.getConfiguration("bodyc", project).get("path", "");
  // Windows Explorer's "Copy as path" adds quotation marks.
  const written = setting.trim().replace(/^"(.*)"$/, "$1") || "bodyc";
  if (written === path.basename(written)) return written;
  return path.resolve((vscode.workspace.getWorkspaceFolder(project)?.uri ?? project).fsPath, written);
}

/**
 * A sentence that says why `command` is not a working bodyc, or `undefined` if it is one.
 * @param {string} command
 */
async function problemWith(command) {
  try {
    const { stdout } = await promisify(execFile)(command, ["--version"], { timeout: VERSION_TIMEOUT_MS });
    return stdout.startsWith("bodyc ") ? undefined : `"${command}" is some other program, and not bodyc.`;
  } catch (thrown) {
    const error = /** @type {NodeJS.ErrnoException} */ (thrown);
    if (error.code !== "ENOENT") return `"${command}" could not be run as bodyc (${error.message.trim()}).`;
    return path.isAbsolute(command)
      ? `The bodyc program was not found at "${command}".`
      : `The program "${command}" was not found on your PATH.`;
  }
}

async function chooseProgram() {
  const [file] = (await vscode.window.showOpenDialog({ title: "Choose the bodyc program" })) ?? [];
  if (!file) return;
  const settings = vscode.workspace.getConfiguration("bodyc");
  // A folder's own setting would hide the user's, so the new path goes wherever the old one was.
  const isInWorkspace = settings.inspect("path")?.workspaceValue !== undefined;
  await settings.update("path", file.fsPath, !isInWorkspace);
}

module.exports = { findProgram };
