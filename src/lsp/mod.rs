//! The language server: the same compiler, run on the editor's unsaved buffers.
//!
//! No other module knows the Language Server Protocol.

mod completion;
mod diagnostics;
mod hover;
mod input_paths;
mod level_names;
mod level_symbols;
mod markdown;
mod navigation;
mod open_project;
mod overlay;
mod project_view;
mod protocol;
mod rename;
mod scanner;
mod scene_symbols;
mod semantics;
mod symbols;
#[cfg(test)]
mod tests;
mod workspace;

use std::time::Duration;

use gen_lsp_types::{self as lsp, LspNotificationMethod, LspRequestMethod};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::Value as Json;

use self::diagnostics::PublishedDiagnostics;
use self::protocol::{RequestError, decode, encode};
use self::workspace::{InitialFolders, Workspace};
use crate::source::Files;

/// How often an idle server collects its watchers' events. Exporting a model or switching branches changes files
/// with no message from the editor.
const WAKE_INTERVAL: Duration = Duration::from_millis(500);

/// Serves one editor over standard input and output, until it sends `exit` or disconnects. `poll` is for drives
/// that send no events.
pub fn serve(files: &dyn Files, poll: bool) -> Result<(), String> {
    let (connection, threads) = Connection::stdio();
    let (id, params) = connection.initialize_start().map_err(|error| error.to_string())?;
    let version = Some(env!("CARGO_PKG_VERSION").to_owned());
    let result = lsp::InitializeResult {
        capabilities: capabilities(),
        server_info: Some(lsp::ServerInfo { name: "bodyc".to_owned(), version }),
    };
    let result = encode(result).map_err(|error| error.message)?;
    connection.initialize_finish(id, result).map_err(|error| error.to_string())?;

    // Even with no folders, the server finds the project of each file that is opened.
    let folders: InitialFolders = decode(params).unwrap_or_default();
    let mut server = Server {
        connection,
        workspace: Workspace::new(files, &folders, poll),
        published: PublishedDiagnostics::default(),
    };
    let outcome = server.run();
    drop(server);
    outcome.and_then(|()| threads.join().map_err(|error| error.to_string()))
}

fn capabilities() -> lsp::ServerCapabilities {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Incremental),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion = lsp::CompletionOptions {
        trigger_characters: Some([".", "\"", "[", "/"].map(str::to_owned).into()),
        ..Default::default()
    };
    let rename = lsp::RenameOptions { prepare_provider: Some(true), ..Default::default() };
    let code_actions = lsp::CodeActionOptions {
        code_action_kinds: Some(vec![lsp::CodeActionKind::QuickFix]),
        ..Default::default()
    };
    lsp::ServerCapabilities {
        position_encoding: Some(lsp::PositionEncodingKind::UTF16),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(completion),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        rename_provider: Some(rename.into()),
        document_symbol_provider: Some(true.into()),
        workspace_symbol_provider: Some(true.into()),
        code_action_provider: Some(code_actions.into()),
        ..Default::default()
    }
}

struct Server<'a> {
    connection: Connection,
    workspace: Workspace<'a>,
    published: PublishedDiagnostics,
}

impl Server<'_> {
    fn run(&mut self) -> Result<(), String> {
        let mut is_shut_down = false;
        loop {
            // A run of keystrokes is compiled once, after the last of them.
            if self.connection.receiver.is_empty() && !is_shut_down {
                self.refresh();
            }
            match self.connection.receiver.recv_timeout(WAKE_INTERVAL) {
                Ok(Message::Request(request)) if is_shut_down => {
                    self.send(Response::new_err(
                        request.id,
                        ErrorCode::InvalidRequest as i32,
                        "the server has shut down".to_owned(),
                    ));
                }
                Ok(Message::Request(request)) => {
                    is_shut_down = request.method == LspRequestMethod::Shutdown.as_str();
                    self.respond(request);
                }
                Ok(Message::Notification(notification))
                    if notification.method == LspNotificationMethod::Exit.as_str() =>
                {
                    break;
                }
                Ok(Message::Notification(notification)) => {
                    // A notification has no response, so a malformed one is dropped.
                    let _ = self.handle_notification(notification);
                }
                Err(error) if error.is_disconnected() => break,
                Err(_) => self.workspace.request_idle_scans(),
                Ok(Message::Response(_)) => {}
            }
        }
        if is_shut_down { Ok(()) } else { Err("the editor left without shutting the server down".to_owned()) }
    }

    fn refresh(&mut self) {
        let mut changes = Vec::new();
        if self.workspace.update() {
            changes = self.published.changes(&self.workspace);
        }
        changes.extend(self.published.for_new_versions(&self.workspace));
        for params in changes {
            self.send(Notification::new(
                LspNotificationMethod::TextDocumentPublishDiagnostics.into(),
                params,
            ));
        }
    }

    fn respond(&mut self, Request { id, method, params }: Request) {
        // A rename must not miss a file whose event is still on its way.
        if method == LspRequestMethod::TextDocumentRename.as_str() {
            self.workspace.request_scan();
        }
        self.refresh();
        let result = self.handle_request(&method, params);
        self.send(match result {
            Ok(result) => Response::new_ok(id, result),
            Err(RequestError { code, message }) => Response::new_err(id, code as i32, message),
        });
    }

    fn handle_request(&mut self, method: &str, params: Json) -> Result<Json, RequestError> {
        use LspRequestMethod as Method;
        let workspace = &mut self.workspace;
        match Method::from(method) {
            Method::Shutdown => encode(()),
            Method::TextDocumentCompletion => encode(completion::complete(workspace, &decode(params)?)),
            Method::TextDocumentHover => encode(hover::hover(workspace, &decode(params)?)),
            Method::TextDocumentDefinition => encode(navigation::definition(workspace, &decode(params)?)),
            Method::TextDocumentReferences => encode(navigation::references(workspace, &decode(params)?)),
            Method::TextDocumentPrepareRename => encode(rename::prepare(workspace, &decode(params)?)?),
            Method::TextDocumentRename => encode(rename::rename(workspace, &decode(params)?)?),
            Method::TextDocumentDocumentSymbol => encode(symbols::in_document(workspace, &decode(params)?)),
            Method::TextDocumentCodeAction => encode(diagnostics::quick_fixes(workspace, &decode(params)?)),
            Method::WorkspaceSymbol => encode(symbols::in_workspace(workspace, &decode(params)?)),
            _ => Err(RequestError {
                code: ErrorCode::MethodNotFound,
                message: format!("bodyc does not answer `{method}`"),
            }),
        }
    }

    fn handle_notification(
        &mut self,
        Notification { method, params }: Notification,
    ) -> Result<(), RequestError> {
        use LspNotificationMethod as Method;
        let files = &mut self.workspace.files;
        match Method::from(method.as_str()) {
            Method::TextDocumentDidOpen => {
                let params: lsp::DidOpenTextDocumentParams = decode(params)?;
                self.published.forget_version(&params.text_document.uri);
                files.did_open(params);
            }
            Method::TextDocumentDidChange => files.did_change(decode(params)?),
            Method::TextDocumentDidClose => files.did_close(decode(params)?),
            Method::WorkspaceDidChangeWatchedFiles => self.workspace.request_scan(),
            _ => {}
        }
        Ok(())
    }

    /// Ignores a failure: if the editor has gone, the next read will find that out.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }
}
