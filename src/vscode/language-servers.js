// Keeps one `bodyc lsp` running for each open project. A project inside another is served by the outer one's.

const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { findProgram } = require("./program");
const { isWithin, openProjects } = require("./projects");

class LanguageServers {
  /**
   * By project folder. A project whose program could not be run has no client, and is not tried again until a restart.
   * @type {Map<string, LanguageClient | undefined>}
   */
  #clients = new Map();
  /** Each change waits for the one before it, so that no project is started twice. */
  #queue = Promise.resolve();
  #output;

  /** @param {vscode.LogOutputChannel} output */
  constructor(output) {
    this.#output = output;
  }

  /** Starts the servers that are missing, and stops those whose projects have gone. */
  update() {
    return this.#enqueue(async () => {
      const projects = await openProjects();
      const outermost = projects.filter((inner) =>
        projects.every((outer) => outer === inner || !isWithin(inner.fsPath, outer.fsPath)),
      );
      await this.#stopAllBut(outermost.map((project) => project.fsPath));
      for (const project of outermost.filter((project) => !this.#clients.has(project.fsPath))) {
        await this.#start(project);
      }
    });
  }

  /** @param {vscode.Uri} project */
  serves(project) {
    return [...this.#clients.keys()].some((folder) => isWithin(project.fsPath, folder));
  }

  stop() {
    return this.#enqueue(() => this.#stopAllBut([]));
  }

  /** @param {() => Promise<void>} change */
  #enqueue(change) {
    this.#queue = this.#queue.then(change).catch((error) => this.#output.error(String(error)));
    return this.#queue;
  }

  /** @param {vscode.Uri} project */
  async #start(project) {
    this.#clients.set(project.fsPath, undefined);
    const command = await findProgram(project);
    if (!command) return;
    const poll = vscode.workspace.getConfiguration("bodyc", project).get("poll") ? ["--poll"] : [];
    const client = new LanguageClient(
      "bodyc",
      { command, args: ["lsp", ...poll] },
      {
        documentSelector: [
          { scheme: "file", pattern: { baseUri: project.toString(), pattern: "**/*.[tT][oO][mM][lL]" } },
        ],
        workspaceFolder: { uri: project, name: path.basename(project.fsPath), index: 0 },
        outputChannel: this.#output,
      },
    );
    await client.start();
    this.#clients.set(project.fsPath, client);
  }

  /** @param {string[]} kept */
  async #stopAllBut(kept) {
    for (const [folder, client] of [...this.#clients].filter(([folder]) => !kept.includes(folder))) {
      this.#clients.delete(folder);
      await client?.dispose().catch((error) => this.#output.warn(String(error)));
    }
  }
}

module.exports = { LanguageServers };
