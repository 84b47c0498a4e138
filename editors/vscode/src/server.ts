/** The window's one language server, which serves all of its folders. */

import { mkdirSync } from "node:fs";
import * as vscode from "vscode";
import { LanguageClient, type Middleware, State } from "vscode-languageclient/node";
import { findExecutable, messageOf, serverArguments, versionOf } from "./launch";

/** Notebook cells reach the server as documents of their own, since it asks for no notebooks. */
const SCHEMES = ["file", "untitled", "vscode-notebook-cell"];

export class Server {
  readonly log = vscode.window.createOutputChannel("codenat", { log: true });
  private readonly started = new vscode.EventEmitter<void>();
  readonly onDidStart = this.started.event;
  private client: LanguageClient | undefined;
  private latest = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly middleware: Middleware,
  ) {}

  /** Return the client, if it runs once any start that is under way has ended. */
  async running(): Promise<LanguageClient | undefined> {
    await this.latest;
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** Restarts take turns, so that two servers never run at once. */
  restart(): Promise<void> {
    this.latest = this.stop()
      .then(() => this.start())
      .catch((error) => void this.report(messageOf(error)));
    return this.latest;
  }

  async stop(): Promise<void> {
    await this.latest;
    // This fails if the server is dead or hangs, and the client then ends the process itself.
    await this.client?.dispose().catch((error) => this.log.warn(messageOf(error)));
    this.client = undefined;
  }

  async report(message: string): Promise<void> {
    this.log.error(message);
    const commands = {
      "Try Again": ["codenat.restart"],
      "Open Settings": ["workbench.action.openSettings", "codenat."],
    } satisfies Record<string, [string, ...string[]]>;
    const choices = Object.keys(commands) as (keyof typeof commands)[];
    const choice = await vscode.window.showErrorMessage(message, ...choices);
    if (choice) {
      const [command, ...rest] = commands[choice];
      await vscode.commands.executeCommand(command, ...rest);
    }
  }

  private async start(): Promise<void> {
    const { isTrusted, workspaceFolders = [] } = vscode.workspace;
    const folders = workspaceFolders
      .filter(({ uri }) => uri.scheme === "file")
      .map(({ uri }) => ({ root: uri.fsPath, setting: setting("path", uri) }));
    const workspace = { folders, setting: setting("path"), isTrusted };
    const command = findExecutable(workspace, process.env.PATH ?? "");
    // A version manager's shim chooses what it runs by files in the working folder.
    const cwd = (isTrusted && folders[0]?.root) || this.emptyFolder();
    const args = serverArguments(setting("judge"), isTrusted);
    this.log.info(`${await versionOf(command, cwd)}: ${command} ${args.join(" ")}`);

    this.client = new LanguageClient(
      "codenat",
      { command, args, options: { cwd } },
      { documentSelector: this.selector(), outputChannel: this.log, middleware: this.middleware },
    );
    this.client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        this.started.fire();
      }
    });
    await this.client.start();
  }

  /** The languages are listed once, as the events that activate the extension. */
  private selector() {
    const events: string[] = this.context.extension.packageJSON.activationEvents;
    return events
      .filter((event) => event.startsWith("onLanguage:"))
      .map((event) => event.replace("onLanguage:", ""))
      .flatMap((language) => SCHEMES.map((scheme) => ({ scheme, language })));
  }

  private emptyFolder(): string {
    const folder = this.context.globalStorageUri.fsPath;
    mkdirSync(folder, { recursive: true });
    return folder;
  }
}

function setting(name: "path" | "judge", folder?: vscode.Uri): string {
  const value = vscode.workspace.getConfiguration("codenat", folder ?? null).get(name);
  return typeof value === "string" ? value.trim() : "";
}
