//! A running `bodyc lsp`, spoken to as an editor speaks to it.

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
    /// By file name.
    pub diagnostics: BTreeMap<String, Json>,
    count: i32,
}

impl Editor {
    pub fn start(files: &str) -> Editor {
        let folder = Folder::new(&format!("# human.toml{HUMAN}{files}"));
        let mut server =
            Running::start(folder.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()));
        let (mut output, (sender, messages)) = (BufReader::new(server.0.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).ok()?).all(|it| sender.send(it).is_ok())
        });
        let mut editor = Editor { folder, server, messages, diagnostics: BTreeMap::new(), count: 0 };
        editor.ask("initialize", json!({ "rootUri": editor.uri(""), "capabilities": {} })).unwrap();
        editor.tell("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.folder.path(name).display()).replace(' ', "%20")
    }

    pub fn tell(&mut self, method: &str, parameters: Json) {
        Message::from(Notification::new(method.to_owned(), parameters))
            .write(self.server.0.stdin.as_mut().unwrap())
            .unwrap();
    }

    pub fn hear(&mut self) -> Option<Result<Json, String>> {
        match self.messages.recv_timeout(Duration::from_secs(30)).unwrap() {
            Message::Response(response) => {
                return Some(response.response_result.map_err(|error| error.message));
            }
            Message::Notification(mut it) => {
                self.diagnostics.insert(file_name(&it.params["uri"]), it.params["diagnostics"].take())
            }
            Message::Request(request) => panic!("{request:?}"),
        };
        None
    }

    pub fn ask(&mut self, method: &str, parameters: Json) -> Result<Json, String> {
        self.count += 1;
        Message::from(Request::new(self.count.into(), method.to_owned(), parameters))
            .write(self.server.0.stdin.as_mut().unwrap())
            .unwrap();
        std::iter::repeat_with(|| self.hear()).flatten().next().unwrap()
    }

    /// Opens a buffer with `text`, less its `|`, and returns the parameters for a request there.
    pub fn type_in(&mut self, name: &str, text: &str) -> Json {
        let before = text.split('|').next().unwrap();
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let document = json!({ "uri": self.uri(name), "languageId": "toml", "version": 1, "text": text.replace('|', "") });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        json!({ "textDocument": { "uri": self.uri(name) }, "position": { "line": before.matches('\n').count(), "character": column } })
    }

    /// The same for a file as it is on disk, just inside the first `word` in it.
    pub fn point_at(&mut self, name: &str, word: &str) -> Json {
        let text = String::from_utf8(self.folder.read(name)).unwrap();
        self.type_in(name, &text.replacen(word, &format!("{}|{}", &word[..1], &word[1..]), 1))
    }

    /// The codes in each file that has any, once the server has caught up.
    pub fn codes(&mut self) -> Json {
        self.ask("workspace/symbol", json!({ "query": "" })).unwrap();
        let codes =
            |list: &Json| list.as_array().unwrap().iter().map(|it| it["code"].clone()).collect::<Json>();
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

pub fn file_name(uri: &Json) -> String {
    uri.as_str().unwrap().rsplit('/').next().unwrap().to_owned()
}
