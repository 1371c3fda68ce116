// Runs `bodyc view` for each project whose preview has been asked for, and opens its page.

const { spawn } = require("node:child_process");
const { createInterface } = require("node:readline");
const vscode = require("vscode");
const { findProgram } = require("./program");

class Previews {
  /**
   * By project folder.
   * @type {Map<string, { server: import("node:child_process").ChildProcess, address: Promise<string> }>}
   */
  #running = new Map();
  #output;

  /** @param {vscode.LogOutputChannel} output */
  constructor(output) {
    this.#output = output;
  }

  /** @param {vscode.Uri} project */
  async open(project) {
    const command = await findProgram(project);
    if (!command) return;
    try {
      const address = await (this.#running.get(project.fsPath) ?? this.#start(command, project)).address;
      await vscode.env.openExternal(vscode.Uri.parse(address));
    } catch (error) {
      vscode.window.showErrorMessage(`The preview could not start. ${/** @type {Error} */ (error).message}`);
    }
  }

  stop() {
    for (const { server } of this.#running.values()) server.kill();
    this.#running.clear();
  }

  /**
   * @param {string} command
   * @param {vscode.Uri} project
   */
  #start(command, project) {
    const poll = vscode.workspace.getConfiguration("bodyc", project).get("poll") ? ["--poll"] : [];
    const server = spawn(command, ["view", project.fsPath, "--no-open", ...poll], { windowsHide: true });
    let lastLine = "";
    createInterface(server.stderr).on("line", (line) => {
      lastLine = line || lastLine;
      this.#output.info(line);
    });
    /** @type {Promise<string>} */
    const address = new Promise((resolve, reject) => {
      createInterface(server.stdout).once("line", resolve);
      server.on("error", reject);
      server.on("close", () => {
        if (this.#running.get(project.fsPath)?.server === server) this.#running.delete(project.fsPath);
        reject(new Error(lastLine));
      });
    });
    const preview = { server, address };
    this.#running.set(project.fsPath, preview);
    return preview;
  }
}

module.exports = { Previews };
