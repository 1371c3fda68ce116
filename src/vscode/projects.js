// Finds projects. A file belongs to the nearest `bodyc.toml` above it.

const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");

const SETTINGS_FILE = "bodyc.toml";
/** Any further projects in the open folders start when one of their files is opened. */
const MAX_STARTED_AT_ONCE = 8;

/**
 * The project that a file or folder is in, if any.
 * @param {vscode.Uri | undefined} uri
 * @returns {vscode.Uri | undefined}
 */
function projectOf(uri) {
  if (uri?.scheme !== "file") return undefined;
  for (let folder = uri.fsPath; ; folder = path.dirname(folder)) {
    if (fs.existsSync(path.join(folder, SETTINGS_FILE))) return vscode.Uri.file(folder);
    if (folder === path.dirname(folder)) return undefined;
  }
}

/** @param {vscode.TextDocument} document */
function isToml(document) {
  return path.extname(document.fileName).toLowerCase() === ".toml";
}

/** The projects that the open folders hold or are in, and those of the open TOML files. */
async function openProjects() {
  const settingsFiles = await vscode.workspace.findFiles(`**/${SETTINGS_FILE}`, undefined, MAX_STARTED_AT_ONCE);
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri);
  const files = vscode.workspace.textDocuments.filter(isToml).map((document) => document.uri);
  const projects = [...settingsFiles, ...folders, ...files].flatMap((uri) => projectOf(uri) ?? []);
  return [...new Map(projects.map((project) => [project.fsPath, project])).values()];
}

/** The project of the file that is being edited, or else the only project, or else the one that the user picks. */
async function chooseProject() {
  const current = projectOf(vscode.window.activeTextEditor?.document.uri);
  if (current) return current;
  const projects = await openProjects();
  if (projects.length === 0) {
    vscode.window.showErrorMessage(`No open folder has a ${SETTINGS_FILE}. Run "bodyc init" to start a project.`);
  }
  if (projects.length <= 1) return projects[0];
  const choices = projects.map((project) => ({ label: vscode.workspace.asRelativePath(project), project }));
  return (await vscode.window.showQuickPick(choices, { title: "Which bodyc project?" }))?.project;
}

/**
 * Whether `inner` is `outer`, or is inside it.
 * @param {string} inner
 * @param {string} outer
 */
function isWithin(inner, outer) {
  const route = path.relative(outer, inner);
  return route.split(path.sep)[0] !== ".." && !path.isAbsolute(route);
}

module.exports = { SETTINGS_FILE, chooseProject, isToml, isWithin, openProjects, projectOf };
