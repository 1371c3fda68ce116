//! `cargo bench`: each figure as a ratio beside its peer, measured in one run.
//!
//! `cargo bench -- NAME` runs only the benchmarks whose names hold `NAME`. `--kit=FOLDER` names a kit to use in place of
//! the sample game's.

mod bake;
mod box_field;
mod compile;
mod data;
mod edit;
mod generated_project;
mod kit;
mod measure;
mod mersenne_twister;
mod models;
mod overrides;
mod parts;
mod peers;
mod process;
mod reach;
mod rollback;
mod room;
mod shapes;
mod taplo;
mod target;
mod terrain;
mod walk;

#[path = "../suite/support/art.rs"]
#[expect(dead_code, reason = "most of it is for the tests")]
mod art;
#[expect(dead_code, reason = "some of it is for other engines")]
mod level;
mod walkers;

// The command's allocator, which the peers in this process get too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    if process::measure_memory_if_asked() || walk::walk_if_counted() {
        return;
    }
    let filters: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let benchmarks: [(&str, fn()); _] = [
        ("taplo", taplo::against_linting),
        ("compile", compile::against_parsing),
        ("scale", compile::scaling),
        ("modify", data::stacking_statuses),
        ("fields", data::many_fields),
        ("parts", parts::scaling),
        ("reports", overrides::reports),
        ("saves", overrides::saves),
        ("explain", models::explaining_one),
        ("models", models::against_one_thread),
        ("kit", kit::against_vhacd),
        ("scan", kit::scan),
        ("edit", edit::incremental_compile),
        ("reload", edit::save_to_reload),
        ("open", compile::opening),
        ("walk", walk::instructions),
        ("growth", walk::growth),
        ("cylinder", shapes::in_a_room),
        ("crowd", shapes::in_a_crowd),
        ("scenes", terrain::twenty_scenes),
        ("terrain", terrain::reload_and_second_simulation),
        ("rollback", rollback::beside_its_ticks),
        ("reach", reach::on_a_field),
    ];
    let is_wanted =
        |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter.as_str()));
    for (name, run) in benchmarks {
        if is_wanted(name) {
            println!("\n{name}");
            run();
        }
    }
    let rows = Vec::from_iter(peers::ROWS.into_iter().filter(|row| is_wanted(&format!("peers/{row}"))));
    if !rows.is_empty() {
        peers::run(&rows);
    }
}
