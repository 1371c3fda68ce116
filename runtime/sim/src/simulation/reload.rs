//! Taking a new pack while everything lives.

use bodyc_runtime::{Generation, Id};
use serde_bytes::ByteBuf;

use super::stage::Change;
use super::{Input, Simulation};
use crate::content::{Catalogue, Edition};
use crate::level::{Fixture, Source};
use crate::thing::{Kind, Thing};

/// What a reload could not carry over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reloaded {
    /// Things that keep their old type, because the new pack lacks it or the world cannot hold it.
    /// A later reload that has it again takes them back.
    pub orphans: Vec<Thing>,
    /// Statuses that the new pack lacks, with the body that lost each.
    pub lost_statuses: Vec<(Thing, Id)>,
}

impl Simulation {
    /// Gives everything its type from a new pack.
    ///
    /// Bodies keep their stance, their statuses and their share of health, and grow when there is room.
    /// Placed models get their new colliders at once. A solid stays a solid and a prop a prop.
    pub fn reload(&mut self, pack: Generation) -> Reloaded {
        self.note(|| Input::Reload(ByteBuf::from(pack.pack().as_bytes())));
        self.take_pack(pack)
    }

    pub(super) fn take_pack(&mut self, pack: Generation) -> Reloaded {
        let old = std::mem::replace(&mut self.catalogue, Catalogue::new(pack));
        self.catalogue.older = old.older;
        self.catalogue.older.insert(old.hash, old.current);

        let (mut reloaded, mut kept) = (Reloaded::default(), Vec::new());
        let things = Vec::from_iter(self.things());
        for &thing in &things {
            let edition = match thing.kind() {
                Kind::Solid | Kind::Prop => self.reload_model(thing, old.hash),
                Kind::Body => self.reload_body(thing, old.hash, &mut reloaded),
                _ => None,
            };
            kept.extend(edition);
            reloaded.orphans.extend(edition.map(|_| thing));
        }
        self.catalogue.older.retain(|hash, _| kept.contains(hash));
        // Only now is every collider in place to be fitted against.
        for thing in things.into_iter().filter(|thing| thing.kind() == Kind::Body) {
            self.refit(thing, false);
        }
        reloaded
    }

    /// Returns the edition that it is left with.
    fn reload_model(&mut self, thing: Thing, previous: u64) -> Edition {
        let old = self.state.fixture(thing).ok()?.clone();
        let Source::Model { edition, id } = old.source else { return None };
        let renewed = self.catalogue.model(None, id.into()).and_then(|(id, model)| {
            self.replace_fixture(
                thing,
                Fixture { source: Source::Model { edition: None, id }, model, ..old.clone() },
                Change::Pieces,
            )
        });
        let edition = renewed.is_err().then(|| edition.unwrap_or(previous))?;
        *self.fixture_mut(thing).ok()? =
            Fixture { source: Source::Model { edition: Some(edition), id }, ..old };
        Some(edition)
    }

    fn reload_body(&mut self, thing: Thing, previous: u64, reloaded: &mut Reloaded) -> Edition {
        let pack = self.catalogue.current.clone();
        let (pack, wardrobe) = (pack.pack(), &mut self.state.bodies[thing].wardrobe);
        // A type that has been renamed answers to its old id, and gives the new one.
        let renamed = |id: Id| Some(pack.wears(id, None, []).ok()?.own().id());
        wardrobe.pending = wardrobe.pending.and_then(renamed);
        match renamed(wardrobe.own) {
            Some(own) => {
                (wardrobe.edition, wardrobe.own) = (None, own);
                wardrobe.born = renamed(wardrobe.born).unwrap_or(wardrobe.born);
                wardrobe.statuses.retain_mut(|timed| {
                    let found = pack.status(timed.status).map(|status| timed.status = status.id());
                    reloaded.lost_statuses.extend(found.is_err().then_some((thing, timed.status)));
                    found.is_ok()
                });
                wardrobe.statuses.sort_by_key(|timed| timed.status);
                wardrobe.statuses.dedup_by_key(|timed| timed.status);
            }
            None => wardrobe.edition = wardrobe.edition.or(Some(previous)),
        }
        let edition = wardrobe.edition;
        let outfit = wardrobe
            .outfit(&mut self.catalogue)
            .expect("its type is in the new pack, or its old one is kept");
        self.put_on(thing, outfit);
        edition
    }
}
