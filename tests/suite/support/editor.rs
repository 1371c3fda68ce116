//! A test client that runs `bodyc lsp` and talks to it as an editor does.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::process::Stdio;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value as Json, json};

use super::files::HUMAN;
use super::folder::Folder;
use super::process::Running;

pub struct Editor {
    pub server: Running,
    pub folder: Folder,
    messages: Receiver<Message>,
    /// The last diagnostics published for each file name.
    pub diagnostics: BTreeMap<String, Json>,
    last_id: i32,
}

impl Editor {
    pub fn start(files: &str) -> Editor {
        Editor::start_with(&["lsp"], files)
    }

    pub fn start_with(arguments: &[&str], files: &str) -> Editor {
        let folder = Folder::new(&format!("# human.toml{HUMAN}{files}"));
        let mut server =
            Running::start(folder.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()));
        let mut output = BufReader::new(server.0.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).ok()?)
                .all(|message| sender.send(message).is_ok())
        });
        let mut editor = Editor { folder, server, messages, diagnostics: BTreeMap::new(), last_id: 0 };
        editor.request("initialize", json!({ "rootUri": editor.uri(""), "capabilities": {} })).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.path(name).display().to_string().replace('\\', "/");
        with_drive_as_in_vs_code(&format!("file:///{}", path.trim_start_matches('/'))).replace(' ', "%20")
    }

    pub fn notify(&mut self, method: &str, parameters: Json) {
        Message::from(Notification::new(method.to_owned(), parameters))
            .write(self.server.0.stdin.as_mut().unwrap())
            .unwrap();
    }

    /// Waits for one message. Returns it if it is a response, and otherwise records its diagnostics.
    pub fn receive(&mut self) -> Option<Result<Json, String>> {
        match self.messages.recv_timeout(Duration::from_secs(30)).unwrap() {
            Message::Response(response) => {
                let read = |result: Json| with_drive_as_in_vs_code(&result.to_string()).parse().unwrap();
                return Some(response.response_result.map(read).map_err(|error| error.message));
            }
            Message::Notification(mut notification) => self
                .diagnostics
                .insert(file_name(&notification.params["uri"]), notification.params["diagnostics"].take()),
            Message::Request(request) => panic!("{request:?}"),
        };
        None
    }

    pub fn request(&mut self, method: &str, parameters: Json) -> Result<Json, String> {
        self.last_id += 1;
        Message::from(Request::new(self.last_id.into(), method.to_owned(), parameters))
            .write(self.server.0.stdin.as_mut().unwrap())
            .unwrap();
        std::iter::repeat_with(|| self.receive()).flatten().next().unwrap()
    }

    /// Opens a buffer that holds `text` without its `|`, and returns the parameters for a request at the `|`.
    pub fn open_with(&mut self, name: &str, text: &str) -> Json {
        let before = text.split('|').next().unwrap();
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let document = json!({ "uri": self.uri(name), "languageId": "toml", "version": 1, "text": text.replace('|', "") });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        json!({ "textDocument": { "uri": self.uri(name) }, "position": { "line": before.matches('\n').count(), "character": column } })
    }

    /// Opens a file as it is on disk, and returns the parameters for a request just inside the first `word`.
    pub fn open_at(&mut self, name: &str, word: &str) -> Json {
        let text = String::from_utf8(self.folder.read(name)).unwrap();
        self.open_with(name, &text.replacen(word, &format!("{}|{}", &word[..1], &word[1..]), 1))
    }

    /// The codes in each file that has any, once the server has caught up.
    pub fn codes(&mut self) -> Json {
        self.request("workspace/symbol", json!({ "query": "" })).unwrap();
        let codes = |list: &Json| {
            list.as_array().unwrap().iter().map(|diagnostic| diagnostic["code"].clone()).collect::<Json>()
        };
        self.diagnostics
            .iter()
            .filter(|(_, list)| **list != json!([]))
            .map(|(name, list)| (name.clone(), codes(list)))
            .collect()
    }

    /// Applies a `WorkspaceEdit` to ASCII files on disk.
    pub fn apply(&self, edit: &Json) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let name = file_name(&json!(uri));
            let mut lines: Vec<String> =
                String::from_utf8(self.folder.read(&name)).unwrap().split('\n').map(str::to_owned).collect();
            for edit in edits.as_array().unwrap().iter().rev() {
                let at = |end: &str, key: &str| edit["range"][end][key].as_u64().unwrap() as usize;
                lines[at("start", "line")].replace_range(
                    at("start", "character")..at("end", "character"),
                    edit["newText"].as_str().unwrap(),
                );
            }
            self.folder.write(&name, lines.join("\n"));
        }
    }
}

/// VS Code writes a drive in lower case and escapes its colon, whichever way the disk and the server write it.
fn with_drive_as_in_vs_code(text: &str) -> String {
    text.replace("file:///C:", "file:///c%3A").replace("file:///c:", "file:///c%3A")
}

pub fn file_name(uri: &Json) -> String {
    uri.as_str().unwrap().rsplit('/').next().unwrap().to_owned()
}
