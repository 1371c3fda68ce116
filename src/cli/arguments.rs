//! The commands and their flags. These are a contract: scripts rely on them.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::codegen::Lang;
use crate::compiler::Cache;
use crate::diagnostic::Format;
use crate::language::scene::{Aid, DEFAULT_TICK_RATE, MAX_TICK_RATE, MIN_TICK_RATE};
use crate::reach::DEFAULT_BUDGET;
use crate::scene::WorldKind;
use crate::sheet::DecimalMark;

const EXIT_CODES: &str = "Exit codes: 0 fine; 1 the content, the pack or an expectation is wrong; 2 wrong \
usage, or a file named here cannot be read or written.";

/// Checks a game's body types and collision models, and bakes them into a pack
#[derive(Parser)]
#[command(name = "bodyc", version, after_help = EXIT_CODES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start a project, with a standard human and the schema wired up for editors
    Init(Init),
    /// Report everything that is wrong with a project
    Check(Check),
    /// Check a project and bake it into a pack
    Build(Build),
    /// Show what a pack holds
    Inspect(Inspect),
    /// Show a diagnostic code's page, or where a type's values come from
    Explain(Explain),
    /// Print the JSON Schema for type files
    Schema(Schema),
    /// Bake a project again on every save
    Watch(Watch),
    /// See every shape in a browser, and follow each save
    View(View),
    /// Run the language server on standard input and output
    Lsp(Lsp),
    /// Run one scene, and show where everything ends up
    Sim(Sim),
    /// Run a project's scenes, and check their expectations
    Test(Test),
    /// Find which bodies can get to which markers of a level, and what stops the rest
    Reach(Reach),
    /// Show what changed between two packs
    Diff(Diff),
    /// Balance values in a spreadsheet
    #[command(subcommand)]
    Sheet(SheetCommand),
    /// Write ids as constants, and typed access to the game's own fields
    Codegen(Codegen),
    /// Print a completion script for a shell
    Completions(Completions),
}

#[derive(Args)]
pub struct Content {
    /// A project's folder, or a type file [default: the nearest bodyc.toml upward, or else this folder]
    pub path: Option<PathBuf>,
    #[command(flatten)]
    pub layers: Layers,
    #[command(flatten)]
    pub caching: Caching,
}

#[derive(Args)]
pub struct Caching {
    /// Keep generated collision in this folder [default: .bodyc-cache in the project]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Neither read nor write the cache of generated collision
    #[arg(long, conflicts_with = "cache")]
    no_cache: bool,
}

impl Caching {
    pub fn cache(&self) -> Cache {
        match &self.cache {
            Some(folder) => Cache::In(folder.clone()),
            None if self.no_cache => Cache::Off,
            None => Cache::InProject,
        }
    }
}

#[derive(Args)]
pub struct Layers {
    /// Use only these layers
    #[arg(long = "layers", value_delimiter = ',', value_name = "A,B")]
    pub only: Option<Vec<String>>,
}

#[derive(Args)]
pub struct Watching {
    /// Look for changes again and again, for network and WSL drives, which send no events
    #[arg(long)]
    pub poll: bool,
}

#[derive(Args)]
pub struct Reporting {
    /// How to print diagnostics
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Fail if there is any warning
    #[arg(long)]
    pub deny_warnings: bool,
}

#[derive(Args)]
pub struct Destination {
    /// Write the result to this file, as UTF-8. `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub content: Content,
    #[command(flatten)]
    pub reporting: Reporting,
    /// Apply the safe fixes to the type files and scenes
    #[arg(long)]
    pub fix: bool,
    #[command(flatten)]
    pub destination: Destination,
}

#[derive(Args)]
pub struct Build {
    #[command(flatten)]
    pub content: Content,
    /// The pack to write. It is replaced in one step, and only on success. `-` is standard output
    #[arg(short, long, value_name = "PACK")]
    pub output: PathBuf,
    /// Also write a Make rule that names every file read and every folder searched
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
    /// Write the diagnostics to this file, as `check -o` does
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Args)]
pub struct Inspect {
    /// The pack to read
    pub pack: PathBuf,
    /// Print every final value as JSON
    #[arg(long)]
    pub json: bool,
    /// With --json, also list the points of each hull and walk surface
    #[arg(long, requires = "json")]
    pub points: bool,
    /// Print a table for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    #[command(flatten)]
    pub destination: Destination,
}

#[derive(Args)]
pub struct Explain {
    /// A code such as `bad-shape`, a type, status or record such as `captain` or `weapon.rifle`, or a field such as
    /// `captain.shape.height` [default: list the codes]
    #[arg(value_name = "CODE|TYPE[.FIELD]")]
    pub subject: Option<String>,
    /// Explain the body as it is while it has these statuses
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', requires = "subject")]
    pub status: Vec<String>,
    /// The project that defines the type [default: the nearest bodyc.toml upward, or else this folder]
    #[arg(long, value_name = "PATH")]
    pub project: Option<PathBuf>,
    #[command(flatten)]
    pub layers: Layers,
    #[command(flatten)]
    pub caching: Caching,
    #[command(flatten)]
    pub destination: Destination,
}

#[derive(Args)]
pub struct Schema {
    /// The project whose own fields to include [default: the nearest bodyc.toml upward, if any]
    pub path: Option<PathBuf>,
    #[command(flatten)]
    pub destination: Destination,
    /// Write nothing, and fail if that file is out of date
    #[arg(long, requires = "output")]
    pub check: bool,
    /// Give the schema for bodyc.toml instead
    #[arg(long)]
    pub settings: bool,
    /// Give the schema for scene files instead
    #[arg(long, conflicts_with = "settings")]
    pub scene: bool,
}

#[derive(Args)]
pub struct Init {
    /// The folder to make it in. Nothing there is overwritten
    #[arg(default_value = ".", value_name = "DIR")]
    pub folder: PathBuf,
}

#[derive(Args)]
pub struct Watch {
    #[command(flatten)]
    pub content: Content,
    /// The pack to write. While the content is broken, the last good one stays
    #[arg(short, long, value_name = "PACK")]
    pub output: PathBuf,
    #[command(flatten)]
    pub watching: Watching,
}

#[derive(Args)]
pub struct View {
    #[command(flatten)]
    pub content: Content,
    /// The port to serve on, or 0 for any [default: 7180, if it is free]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Only print the address, even in a terminal
    #[arg(long)]
    pub no_open: bool,
    #[command(flatten)]
    pub watching: Watching,
}

#[derive(Args)]
pub struct Lsp {
    /// Some editors always pass this
    #[arg(long, hide = true)]
    pub stdio: bool,
    #[command(flatten)]
    pub watching: Watching,
}

#[derive(Args)]
pub struct Sim {
    /// The scene file
    pub scene: PathBuf,
    /// The project that has its types [default: the nearest bodyc.toml above it, or else its folder]
    #[arg(long, value_name = "PATH")]
    pub project: Option<PathBuf>,
    /// Print a line of JSON for the start, and for every tick
    #[arg(long)]
    pub trace: bool,
    /// What holds the level
    #[arg(long, value_enum, default_value_t)]
    pub world: WorldKind,
    #[command(flatten)]
    pub caching: Caching,
    #[command(flatten)]
    pub destination: Destination,
}

#[derive(Args)]
#[command(mut_arg("path", |path| path.help(TEST_PATH_HELP)))]
pub struct Test {
    #[command(flatten)]
    pub content: Content,
    #[command(flatten)]
    pub reporting: Reporting,
    /// What holds the level
    #[arg(long, value_enum, default_value_t)]
    pub world: WorldKind,
    #[command(flatten)]
    pub destination: Destination,
}

const TEST_PATH_HELP: &str = "A project's folder, a folder of its scenes, or one scene [default: the nearest \
bodyc.toml upward, or else this folder]";

#[derive(Args)]
pub struct Reach {
    /// The level's name
    pub level: String,
    /// The marker that each body starts at
    #[arg(long, value_name = "MARKER")]
    pub from: String,
    /// The body types to ask about [default: all but the immovable ones with no speed]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    pub types: Option<Vec<String>>,
    /// A status that each body has all the way. It can be given more than once
    #[arg(long, value_delimiter = ',', value_name = "NAME")]
    pub status: Vec<String>,
    /// Steer each body as a player, with acceleration and little control in the air
    #[arg(long)]
    pub player: bool,
    /// The ticks in a second of the game, from 20 to 240
    #[arg(long, value_name = "HZ", default_value_t = DEFAULT_TICK_RATE)]
    #[arg(value_parser = clap::value_parser!(u32).range(i64::from(MIN_TICK_RATE)..=i64::from(MAX_TICK_RATE)))]
    pub tick_rate: u32,
    /// What else the game moves each body with. An answer that could depend on one is undecided
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    pub aids: Vec<Aid>,
    /// The project that has the level [default: the nearest bodyc.toml upward, or else this folder]
    #[arg(long, value_name = "PATH")]
    pub project: Option<PathBuf>,
    /// Print the answers as JSON
    #[arg(long)]
    pub json: bool,
    /// Write a scene to this folder for each yes, leak and trap
    #[arg(long, value_name = "DIR")]
    pub witnesses: Option<PathBuf>,
    /// The body-ticks after which a search gives up, and is undecided
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BUDGET)]
    pub budget: u64,
    #[command(flatten)]
    pub destination: Destination,
    #[command(flatten)]
    pub layers: Layers,
    #[command(flatten)]
    pub caching: Caching,
}

#[derive(Args)]
pub struct Diff {
    /// The earlier pack
    pub old: PathBuf,
    /// The later pack
    pub new: PathBuf,
    /// Print the changes as JSON
    #[arg(long)]
    pub json: bool,
    /// Fail if a name in the old pack, such as a type, status, record, level or part, no longer resolves
    #[arg(long)]
    pub deny_breaking: bool,
    #[command(flatten)]
    pub destination: Destination,
}

#[derive(Subcommand)]
pub enum SheetCommand {
    /// Write final values as CSV
    Export(SheetExport),
    /// Write a sheet's edited cells back into the type files
    Apply(SheetApply),
}

#[derive(Args)]
pub struct SheetExport {
    #[command(flatten)]
    pub content: Content,
    /// The sheet to write. `-` is standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Give rows only to these and their descendants
    #[arg(long = "only", value_name = "NAME,…", value_delimiter = ',')]
    pub families: Vec<String>,
    /// Give columns only to these fields, or to all in a table such as `movement` [default: those that vary]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub fields: Vec<String>,
    /// `body`, `model`, `status` or a kind of record [default: that of --only, or else bodies and models]
    #[arg(long, value_name = "KIND")]
    pub kind: Option<String>,
    /// Also give columns to the fields that never vary
    #[arg(long, conflicts_with = "fields")]
    pub all_fields: bool,
    /// Also give rows to abstract types and records
    #[arg(long = "abstract")]
    pub has_abstract: bool,
}

#[derive(Args)]
pub struct SheetApply {
    /// The edited sheet, saved as CSV
    pub file: PathBuf,
    /// The project that it came from [default: the nearest bodyc.toml upward, or else this folder]
    #[arg(long, value_name = "PATH")]
    pub project: Option<PathBuf>,
    /// Show what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Write the edits even in a row that has also changed in the project, or that has no `check` cell
    #[arg(long)]
    pub force: bool,
    /// The sheet's decimal mark, which settles a number such as 1,500
    #[arg(long, value_enum, value_name = "MARK")]
    pub decimal: Option<DecimalMark>,
    #[command(flatten)]
    pub layers: Layers,
    #[command(flatten)]
    pub caching: Caching,
}

#[derive(Args)]
#[command(mut_arg("output", |output| output.help("Write it to this file, unless that is up to date")))]
pub struct Codegen {
    #[command(flatten)]
    pub content: Content,
    /// The language to write
    #[arg(long, value_enum)]
    pub lang: Lang,
    #[command(flatten)]
    pub destination: Destination,
}

#[derive(Args)]
pub struct Completions {
    /// The shell that will read the script
    #[arg(value_enum)]
    pub shell: clap_complete::Shell,
    #[command(flatten)]
    pub destination: Destination,
}
