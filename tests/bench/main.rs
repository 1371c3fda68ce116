//! `cargo bench`: each figure as a ratio beside its peer, measured in one run.
//!
//! `cargo bench -- NAME` runs only the benchmarks whose names hold `NAME`.

mod compile;
mod content;
mod edit;
mod measure;
mod twister;

// The command's allocator, which the peers in this process get too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let filters: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let benchmarks: [(&str, fn()); 4] = [
        ("compile", compile::against_parsing),
        ("open", compile::opening),
        ("edit", edit::compilers_work),
        ("reload", edit::save_to_reload),
    ];
    for (name, run) in benchmarks {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter.as_str())) {
            println!("\n{name}");
            run();
        }
    }
}
