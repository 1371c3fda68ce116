// The extension's entry point. It registers the commands, and follows the projects that are open.

const vscode = require("vscode");
const { LanguageServers } = require("./language-servers");
const { Previews } = require("./previews");
const { SETTINGS_FILE, chooseProject, isToml, projectOf } = require("./projects");
const { runAllScenes, runScene } = require("./scenes");

/** @type {(() => Promise<void>) | undefined} */
let stopAll;

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const output = vscode.window.createOutputChannel("bodyc", { log: true });
  const servers = new LanguageServers(output);
  const previews = new Previews(output);
  const stop = () => {
    previews.stop();
    return servers.stop();
  };
  stopAll = stop;

  const restart = () => stop().then(() => servers.update());
  const openPreview = async () => {
    const project = await chooseProject();
    if (project) await previews.open(project);
  };
  const followProjects = () => {
    vscode.workspace.textDocuments.forEach(highlight);
    showButtons();
    servers.update();
  };
  const settingsFiles = vscode.workspace.createFileSystemWatcher(`**/${SETTINGS_FILE}`);
  context.subscriptions.push(
    output,
    settingsFiles,
    settingsFiles.onDidCreate(followProjects),
    settingsFiles.onDidDelete(followProjects),
    vscode.workspace.onDidChangeWorkspaceFolders(followProjects),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("bodyc") && restart()),
    vscode.workspace.onDidOpenTextDocument((document) => {
      const project = isToml(document) ? projectOf(document.uri) : undefined;
      if (project && !servers.serves(project)) servers.update();
      highlight(document);
    }),
    vscode.window.onDidChangeActiveTextEditor(showButtons),
    vscode.commands.registerCommand("bodyc.openPreview", openPreview),
    vscode.commands.registerCommand("bodyc.runScene", runScene),
    vscode.commands.registerCommand("bodyc.runAllScenes", runAllScenes),
    vscode.commands.registerCommand("bodyc.restart", restart),
  );
  followProjects();
}

/**
 * VS Code has no colours for TOML. A project's files get ours, unless another extension has already claimed them.
 * @param {vscode.TextDocument} document
 */
function highlight(document) {
  if (document.languageId === "plaintext" && isToml(document) && projectOf(document.uri)) {
    vscode.languages.setTextDocumentLanguage(document, "bodyc");
  }
}

function showButtons() {
  const isInProject = projectOf(vscode.window.activeTextEditor?.document.uri) !== undefined;
  vscode.commands.executeCommand("setContext", "bodyc.isInProject", isInProject);
}

function deactivate() {
  return stopAll?.();
}

module.exports = { activate, deactivate };
