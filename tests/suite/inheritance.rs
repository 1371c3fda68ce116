//! The compiler against the naive model of the rules.

use std::collections::BTreeSet;

use bodyc_runtime::{Id, Pack};
use fastrand::Rng;

use crate::support::naive;
use crate::support::world::World;
use crate::support::{Project, holds, seeds};

#[test]
fn random_projects_bake_as_the_naive_model_says() {
    let (mut baked, mut diamonds, mut overrides, mut refusals) = (0, 0, 0, BTreeSet::new());
    for seed in seeds(250) {
        let mut world = World::random(&mut Rng::with_seed(seed));
        // Every third type has been renamed, and is still referred to by its old name.
        world.types.iter_mut().step_by(3).for_each(|it| it.renamed_from = vec![format!("was_{}", it.name)]);
        let (project, mut files) = (Project::default(), world.files());
        for it in world.types.iter().step_by(3) {
            files.values_mut().for_each(|text| {
                *text = text.replace(&format!("\"{}\"", it.name), &format!("\"was_{}\"", it.name))
            });
        }
        files.iter().for_each(|(path, text)| project.files.write(path, text));
        let source = || format!("seed {seed}\n{}", files.values().cloned().collect::<String>());

        match naive::bake(&world) {
            Ok(expected) => {
                let pack = project
                    .session()
                    .pack()
                    .unwrap_or_else(|| panic!("{:#?}\n{}", project.diagnostics(), source()));
                let types = &crate::support::inspect(&pack)["types"];
                assert_eq!(types.as_object().unwrap().len(), expected.len(), "{}", source());
                for (name, want) in &expected {
                    assert!(
                        holds(&types[name], want),
                        "{name}: expected {want:#}\ngot {:#}\n{}",
                        types[name],
                        source()
                    );
                }
                let pack = Pack::open(&pack).unwrap();
                for name in expected.keys() {
                    let is_renamed =
                        world.types.iter().step_by(3).any(|it| name.split('+').next() == Some(&it.name));
                    let found = pack.get(Id::of(&format!("was_{name}"))).map(|it| it.name());
                    assert_eq!(found.ok(), is_renamed.then_some(name.as_str()), "{}", source());
                }
                baked += 1;
                overrides += usize::from(expected.keys().any(|name| name.contains('+')));
                diamonds += usize::from(has_a_diamond(&world));
            }
            Err(faults) => {
                let diagnostics = project.diagnostics();
                let errors = diagnostics.iter().filter(|it| it["severity"] == "error");
                let codes: BTreeSet<&str> = errors.map(|it| it["code"].as_str().unwrap()).collect();
                assert!(
                    !codes.is_empty() && codes.is_subset(&faults),
                    "expected {faults:?}, got {diagnostics:#?}\n{}",
                    source()
                );
                refusals.extend(codes.into_iter().map(str::to_owned));
            }
        }
    }
    // The generator must keep reaching the cases that this test is for.
    assert!(
        baked > 150 && diamonds > 50 && overrides > 50,
        "{baked} baked, {diamonds} diamonds, {overrides} overrides"
    );
    assert!(refusals.len() >= 4, "{refusals:?}");
}

fn has_a_diamond(world: &World) -> bool {
    let order_of =
        |name: &String| naive::order(world, world.types.iter().find(|it| it.name == *name).unwrap());
    world.types.iter().filter(|it| it.patch.is_none()).any(|it| {
        it.extends.iter().map(|parent| order_of(parent).len()).sum::<usize>() >= naive::order(world, it).len()
    })
}
