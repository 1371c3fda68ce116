//! Projects in memory and on disk, and the command run on them.

use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use bodyc::internal::{Format, MemoryFiles, Session, run_on};
use serde_json::Value as Json;

pub const HUMAN: &str = r#"
[body.human]
abstract = true
shape = { kind = "capsule", height = 1.8, radius = 0.4 }
stance.crouch = { height = 1.1 }
stance.swim = { kind = "sphere", radius = 0.45 }
part.torso = { kind = "capsule", height = 1.5, radius = 0.25, at = [0, 0.75, 0] }
part.head = { kind = "sphere", radius = 0.13, at = [0, 1.65, 0], damage = 2.0 }
"#;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn fixture(name: &str) -> Option<Vec<u8>> {
    let folders = ["exports", "edge"].map(|folder| repository().join("tests/fixtures/gltf").join(folder));
    folders.iter().find_map(|folder| std::fs::read(folder.join(name)).ok())
}

/// Splits `text` into files at each `# NAME.toml` line. What comes before the first is `types.toml`.
pub fn split_files(text: &str) -> Vec<(String, String)> {
    let mut files = vec![("types.toml".to_owned(), String::new())];
    for line in text.trim_start_matches('\n').split_inclusive('\n') {
        match line.trim().strip_prefix("# ").filter(|name| name.ends_with(".toml")) {
            Some(name) => files.push((name.to_owned(), String::new())),
            None => files.last_mut().unwrap().1 += line,
        }
    }
    files.retain(|(_, text)| !text.is_empty());
    files
}

/// Each fixture model that `text` names, and its buffer.
pub fn models_named(text: &str) -> Vec<(String, Vec<u8>)> {
    let words =
        text.split(['"', '\'', '/', '\\']).filter(|word| word.ends_with(".glb") || word.ends_with(".gltf"));
    let names = words.flat_map(|name| [name.to_owned(), name.replace(".gltf", ".bin")]);
    names.filter_map(|name| Some((name.clone(), fixture(&name)?))).collect()
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> Run {
        assert_eq!(self.code, 0, "{}{}", self.out, self.err);
        self
    }

    pub fn json_lines(&self) -> Vec<Json> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A project in memory, with its models at the top.
#[derive(Default)]
pub struct Project {
    pub files: MemoryFiles,
}

impl Project {
    pub fn new(text: &str) -> Project {
        let project = Project::default();
        split_files(text).into_iter().for_each(|(path, text)| project.files.write(path, text));
        models_named(text).into_iter().for_each(|(path, bytes)| project.files.write(path, bytes));
        project
    }

    /// With `body.human` in a file of its own.
    pub fn with_human(text: &str) -> Project {
        Project::new(&format!("{text}\n# human.toml{HUMAN}"))
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        let (mut out, mut err) = (Vec::new(), Vec::new());
        let code = run_on(&self.files, arguments, &mut out, &mut err).into();
        Run { code, out: String::from_utf8(out).unwrap(), err: String::from_utf8(err).unwrap() }
    }

    pub fn session(&self) -> Session {
        let mut session = Session::new(".");
        session.update(&self.files);
        session
    }

    pub fn diagnostics(&self) -> Vec<Json> {
        self.session()
            .diagnostics(Format::Json)
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    pub fn codes(&self) -> Vec<String> {
        self.diagnostics().iter().map(|diagnostic| diagnostic["code"].as_str().unwrap().to_owned()).collect()
    }

    #[track_caller]
    pub fn pack(&self) -> Vec<u8> {
        let mut session = self.session();
        session.pack().unwrap_or_else(|| panic!("{}", session.diagnostics(Format::Human)))
    }

    /// `inspect --json` of its pack.
    #[track_caller]
    pub fn baked(&self) -> Json {
        inspect(&self.pack())
    }

    /// The types of a project that has nothing to report.
    #[track_caller]
    pub fn clean(&self) -> Json {
        assert_eq!(self.session().diagnostics(Format::Human), "");
        self.baked()["types"].take()
    }
}

pub fn inspect(pack: &[u8]) -> Json {
    let holder = Project::default();
    holder.files.write("pack", pack);
    serde_json::from_str(&holder.run(&["inspect", "pack", "--json"]).ok().out).unwrap()
}

/// Whether `got` has everything that `want` has, with numbers equal to 32-bit precision.
pub fn holds(got: &Json, want: &Json) -> bool {
    match (got, want) {
        (Json::Number(got), Json::Number(want)) => {
            let (got, want) = (got.as_f64().unwrap(), want.as_f64().unwrap());
            (got - want).abs() <= 2e-6 * want.abs().max(0.1)
        }
        (Json::Array(got), Json::Array(want)) => {
            got.len() == want.len() && got.iter().zip(want).all(|(got, want)| holds(got, want))
        }
        (Json::Object(_), Json::Object(want)) => want.iter().all(|(key, want)| holds(&got[key], want)),
        _ => got == want,
    }
}

#[track_caller]
pub fn assert_holds(got: &Json, want: Json) {
    assert!(holds(got, &want), "expected {want:#}\nin {got:#}");
}

/// A project in a temporary folder, for the real binary.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new(text: &str) -> Folder {
        let folder = Folder(tempfile::Builder::new().prefix("bodyc test ").tempdir().unwrap());
        split_files(text).into_iter().for_each(|(path, text)| folder.write(&path, text));
        models_named(text).into_iter().for_each(|(path, bytes)| folder.write(&path, bytes));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bodyc"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        finish(&mut self.command(arguments))
    }
}

pub fn finish(command: &mut Command) -> Run {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    Run { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
}

/// A command that runs until this is dropped.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Running {
        Running(command.spawn().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Waits for a condition. The deadline only ends a failure.
pub fn eventually(holds: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !holds() {
        if start.elapsed() > Duration::from_secs(30) {
            return false;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    true
}

/// How many seeds a property test tries. `CASES=100` multiplies it, for a longer search.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("CASES").map_or(1, |factor| factor.parse().unwrap())
}
