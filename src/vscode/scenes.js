// Runs scenes as tasks, so that their output is in a terminal where each file and line can be clicked.

const vscode = require("vscode");
const { findProgram } = require("./program");
const { chooseProject, isWithin, projectOf } = require("./projects");

/**
 * Runs the scene in `file`, or else the one that is being edited.
 * @param {vscode.Uri} [file]
 */
async function runScene(file = vscode.window.activeTextEditor?.document.uri) {
  const project = projectOf(file);
  if (!file || !project || !file.fsPath.toLowerCase().endsWith(".scene.toml")) {
    vscode.window.showErrorMessage("Open a scene first. Its name ends in .scene.toml, and it is in a bodyc project.");
    return;
  }
  await runTask(project, vscode.workspace.asRelativePath(file), ["sim", file.fsPath, "--project", "."]);
}

async function runAllScenes() {
  const project = await chooseProject();
  if (project) await runTask(project, "All scenes", ["test"]);
}

/**
 * @param {vscode.Uri} project
 * @param {string} name
 * @param {string[]} args
 */
async function runTask(project, name, args) {
  const command = await findProgram(project);
  if (!command) return;
  // The command reads the disk, so it would otherwise run without the latest edits.
  for (const document of vscode.workspace.textDocuments) {
    if (document.isDirty && !document.isUntitled && isWithin(document.fileName, project.fsPath)) await document.save();
  }
  const execution = new vscode.ProcessExecution(command, args, { cwd: project.fsPath });
  const scope = vscode.workspace.getWorkspaceFolder(project) ?? vscode.TaskScope.Workspace;
  const task = new vscode.Task({ type: "process", name }, scope, name, "bodyc", execution, []);
  task.presentationOptions = { clear: true };
  await vscode.tasks.executeTask(task);
}

module.exports = { runAllScenes, runScene };
