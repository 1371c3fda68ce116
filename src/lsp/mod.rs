//! The language server: the same compiler, run on the editor's unsaved buffers.
//!
//! Only this module knows the protocol.

mod completion;
mod hover;
mod markdown;
mod meaning;
mod navigation;
mod overlay;
mod problems;
mod protocol;
mod rename;
mod scene;
mod symbols;
mod view;
mod words;
mod workspace;

use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value as Json, json};

use self::problems::Published;
use self::protocol::{Answer, Refusal};
use self::workspace::Workspace;
use crate::source::Files;

/// Models and branches change with no word from the editor, so the disk is looked at this often.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

/// Serves one editor until it says goodbye.
pub fn serve(files: &dyn Files) -> Result<(), String> {
    let (connection, threads) = Connection::stdio();
    let (id, parameters) = connection.initialize_start().map_err(|error| error.to_string())?;
    let greeting = json!({
        "capabilities": capabilities(),
        "serverInfo": { "name": "bodyc", "version": env!("CARGO_PKG_VERSION") },
    });
    connection.initialize_finish(id, greeting).map_err(|error| error.to_string())?;

    let mut server =
        Server { connection, workspace: Workspace::new(files, &parameters), published: Published::default() };
    let ending = server.run();
    drop(server);
    ending.and_then(|()| threads.join().map_err(|error| error.to_string()))
}

fn capabilities() -> Json {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "completionProvider": { "triggerCharacters": [".", "\"", "[", "/"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
    })
}

struct Server<'a> {
    connection: Connection,
    workspace: Workspace<'a>,
    published: Published,
}

impl Server<'_> {
    fn run(&mut self) -> Result<(), String> {
        let mut is_shut_down = false;
        loop {
            // A run of keystrokes is compiled once, after the last of them.
            if self.connection.receiver.is_empty() && !is_shut_down {
                self.refresh();
            }
            match self.connection.receiver.recv_timeout(LOOK_AGAIN) {
                Ok(Message::Request(request)) if is_shut_down => {
                    self.send(Response::new_err(
                        request.id,
                        ErrorCode::InvalidRequest as i32,
                        "the server has shut down".to_owned(),
                    ));
                }
                Ok(Message::Request(request)) => {
                    is_shut_down = request.method == "shutdown";
                    self.respond(request);
                }
                Ok(Message::Notification(notification)) if notification.method == "exit" => break,
                Ok(Message::Notification(notification)) => {
                    self.workspace.hear(&notification.method, &notification.params)
                }
                Err(error) if error.is_disconnected() => break,
                Ok(Message::Response(_)) | Err(_) => {}
            }
        }
        if is_shut_down { Ok(()) } else { Err("the editor left without shutting the server down".to_owned()) }
    }

    fn refresh(&mut self) {
        if self.workspace.update() {
            for parameters in self.published.changes(&self.workspace) {
                self.send(Notification::new("textDocument/publishDiagnostics".to_owned(), parameters));
            }
        }
    }

    fn respond(&mut self, Request { id, method, params }: Request) {
        self.refresh();
        let workspace = &mut self.workspace;
        let answer: Answer = match method.as_str() {
            "shutdown" => Ok(Json::Null),
            "textDocument/completion" => completion::complete(workspace, &params),
            "textDocument/hover" => workspace.at_cursor(&params, hover::hover),
            "textDocument/definition" => workspace.at_cursor(&params, navigation::definition),
            "textDocument/references" => {
                workspace.at_cursor(&params, |cursor| navigation::references(cursor, &params))
            }
            "textDocument/prepareRename" => workspace.at_cursor(&params, rename::prepare),
            "textDocument/rename" => workspace.at_cursor(&params, |cursor| rename::rename(cursor, &params)),
            "textDocument/documentSymbol" => symbols::in_document(workspace, &params),
            "textDocument/codeAction" => problems::quick_fixes(workspace, &params),
            "workspace/symbol" => Ok(symbols::in_workspace(workspace, &params)),
            _ => Err(Refusal(ErrorCode::MethodNotFound, format!("bodyc does not answer `{method}`"))),
        };
        self.send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    /// If the editor has gone, the next read will say so.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }
}
