//! The small packs in which snapshots store the types of orphans.

use bodyc_runtime::{Changes, Id, Pack, Solid};

use crate::support::repository;

fn sample_pack() -> Vec<u8> {
    bodyc::Build::new(repository().join("content")).tell_cargo(false).run().unwrap().pack().to_vec()
}

#[test]
fn each_type_and_piece_of_collision_of_the_sample_game_is_the_same_in_its_extract() {
    let bytes = sample_pack();
    let whole = Pack::open(&bytes).unwrap();
    let statuses = Vec::from_iter(whole.statuses().map(|status| status.id()));
    for original in whole.types().filter(|found| found.as_body().is_none_or(|body| body.base().is_none())) {
        let bytes = whole.extract(&[original.id()], &[]);
        let extract = Pack::open(&bytes).unwrap();
        let Changes { types, records, .. } = Changes::between(&extract, &whole);
        assert!(
            [types.changed, types.removed, records.changed, records.removed].concat().is_empty(),
            "{original:?}"
        );
        assert_eq!(extract.get(original.id()).unwrap().name(), original.name());
        if !original.is_body() {
            assert_eq!((extract.types().len(), extract.statuses().len()), (1, 0));
            continue;
        }
        for pair in statuses.iter().flat_map(|&first| statuses.iter().map(move |&second| [first, second])) {
            let [found, wanted] = [extract, whole].map(|pack| {
                let worn = pack.wears(original.id(), None, pair).unwrap();
                let body = worn.modified();
                (body.id(), body.health(), body.movement(), worn.scale(), body.data().int("armor").ok())
            });
            assert_eq!(found, wanted);
        }
    }

    let level = whole.level("crypt").unwrap();
    let pieces = Vec::from_iter(level.placements().filter(|placed| placed.collision().is_some()));
    assert!(!pieces.is_empty());
    for piece in pieces {
        let bytes = whole.extract(&[Id::of("no_such_type")], &[(level.id(), piece.id())]);
        let extract = Pack::open(&bytes).unwrap();
        let [found, wanted] = [extract, whole].map(|pack| {
            match pack.level("crypt").unwrap().placement(piece.id()).unwrap().collision().unwrap().solid() {
                Solid::Hull(mesh) | Solid::Walk(mesh) => {
                    (Vec::from_iter(mesh.points()), Vec::from_iter(mesh.triangles()))
                }
                other => panic!("{other:?}"),
            }
        });
        assert_eq!((found, extract.types().len()), (wanted, 0));
    }
}
