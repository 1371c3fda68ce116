//! A spreadsheet, applied to a small project. Whatever the sheet holds, the project must still build afterwards.

#![no_main]

use bodyc::internal::{MemoryFiles, Session, run_on};

const SETTINGS: &str = "
field.armor = { type = 'int', default = 0, min = 0 }
field.drops = { type = 'type', list = true, default = [] }
record.weapon = { range = { type = 'float', default = 1 }, label = { type = 'string', default = '' } }
";

const TYPES: &str = "
[body.soldier]
shape = { kind = 'capsule', height = 1.8, radius = 0.4 }
stance.crouch.height = 1.1
health = 80 # A comment must survive.

[body.captain]
extends = 'soldier'
multiply.health = 2
data = { armor = 3, drops = ['soldier'] }

[weapon.rifle]
range = 30
";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let files = MemoryFiles::default();
    files.write("bodyc.toml", SETTINGS);
    files.write("types.toml", TYPES);
    files.write("sheet.csv", data);
    run_on(&files, &["sheet", "apply", "sheet.csv"], &mut std::io::sink(), &mut std::io::sink());

    let mut session = Session::new(".");
    session.update(&files);
    assert!(session.pack().is_some(), "the sheet has broken the project");
});
