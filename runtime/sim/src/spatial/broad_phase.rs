//! The spatial indices that every query goes through. They mirror the state and hold no data of their own.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use bodyc_runtime::Stops;

use super::blockers::Blockers;
use crate::body::Body;
use crate::content::Catalogue;
use crate::error::Error;
use crate::level::{Fixture, Prop, Volume, Zone};
use crate::math::{Bounds, Vec3};
use crate::moving::Surroundings;
use crate::settings::Settings;
use crate::slots::{Entry, Slots, Slotted};
use crate::state::State;
use crate::thing::{Kind, Thing};
use crate::tree::Tree;
use crate::world::{Filter, Geometry, LevelWorld, Piece, Solids, Tag, World};

/// One index for each kind of thing. Code that moves or reshapes a thing must then call its `update_` method.
pub(crate) struct BroadPhase {
    /// The solids.
    pub level: LevelWorld,
    pub props: Solids,
    /// Trigger volumes, and the trigger parts of solids, props and bodies.
    pub triggers: Solids,
    /// Liquids, ladders and portals, by slot.
    pub zones: Tree,
    /// Bodies and corpses, by slot.
    pub bodies: Tree,
    pub blockers: Blockers,
    /// The solids that are moving, or that moved in the last tick.
    pub lifts: BTreeSet<Thing>,
    /// A buffer for the pieces of the thing that is being updated.
    pieces: Vec<Piece>,
    tick_length: f64,
}

/// What has changed about a solid, which decides whether the [`World`] is told to insert it or to shift it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SolidChange {
    Pieces,
    /// Only its pose or velocity.
    Placement,
}

impl BroadPhase {
    pub fn new(level: Box<dyn World>, tick_length: f64) -> BroadPhase {
        BroadPhase {
            level: LevelWorld::new(level),
            props: Solids::default(),
            triggers: Solids::default(),
            zones: Tree::default(),
            bodies: Tree::default(),
            blockers: Blockers::default(),
            lifts: BTreeSet::new(),
            pieces: Vec::new(),
            tick_length,
        }
    }

    /// The solids and props that `filter` sees.
    #[inline]
    pub fn surroundings<'a>(&'a self, filter: Filter<'a>, settings: &Settings) -> Surroundings<'a> {
        Surroundings {
            level: &self.level,
            props: (!self.props.is_empty()).then_some(&self.props),
            blockers: None,
            filter: Filter { method: settings.method(), ..filter },
        }
    }

    /// As [`BroadPhase::surroundings`], and a filter for what stops bodies sees the bodies that do.
    #[inline]
    pub fn surroundings_with_blockers<'a>(
        &'a self,
        filter: Filter<'a>,
        settings: &Settings,
    ) -> Surroundings<'a> {
        let blockers = self.blockers.shapes().filter(|_| filter.stops == Stops::BODIES);
        Surroundings { blockers, ..self.surroundings(filter, settings) }
    }

    /// Visits the active props near `bounds`, in no order. A prop is visited once for each piece that is near.
    pub fn for_each_prop_near(&self, bounds: &Bounds, mut visit: impl FnMut(Thing)) {
        let _ = self.props.search(bounds, |piece| {
            visit(piece.tag.thing);
            ControlFlow::Continue(())
        });
    }

    /// Replaces the contents of `things` with the active props near `bounds`, in order of handle.
    pub fn list_props(&self, bounds: &Bounds, things: &mut Vec<Thing>) {
        things.clear();
        self.for_each_prop_near(bounds, |prop| things.push(prop));
        things.sort_unstable();
        things.dedup();
    }

    /// Replaces the contents of `things` with the active props and bodies near `bounds`, in order of handle.
    pub fn list_movables(&self, bounds: &Bounds, bodies: &Slots<Body>, things: &mut Vec<Thing>) {
        self.list_props(bounds, things);
        self.bodies.for_each_in(bounds, |index| things.extend(bodies.handle_at(index)));
        things.sort_unstable();
    }

    pub fn update_solid(&mut self, thing: Thing, solid: &Fixture, change: SolidChange) -> Result<(), Error> {
        if !solid.is_active {
            self.remove(thing);
            return Ok(());
        }
        let pose = &solid.placement.pose;
        let velocity = solid.placement.velocity;
        self.collect_pieces(solid.pieces(thing, velocity, false));
        match change {
            SolidChange::Pieces => self.level.world.insert(thing, pose, &self.pieces)?,
            SolidChange::Placement => self.level.world.shift(thing, pose, &self.pieces)?,
        }
        self.level.set_surface_motion(thing, solid.surface_motion());
        if solid.is_lift() {
            self.lifts.insert(thing);
        } else {
            self.lifts.remove(&thing);
        }
        self.update_triggers(thing, solid.pieces(thing, velocity, true), change == SolidChange::Placement);
        Ok(())
    }

    pub fn update_prop(&mut self, thing: Thing, prop: &Prop) {
        if !prop.fixture.is_active {
            return self.remove(thing);
        }
        let velocity = prop.carrying_velocity(self.tick_length);
        self.collect_pieces(prop.fixture.pieces(thing, velocity, false));
        self.props.put(thing, &self.pieces, true);
        self.update_triggers(thing, prop.fixture.pieces(thing, velocity, true), true);
    }

    #[inline]
    pub fn update_body(&mut self, thing: Thing, body: &Body, catalogue: &Catalogue) {
        if !body.is_active {
            return self.remove(thing);
        }
        let archetype = &catalogue[body.stats.archetype];
        self.bodies.set(thing.index(), &body.bounds_with_parts(archetype));
        self.blockers.update(thing, body, archetype, Vec3::ZERO);
        if archetype.stance(body.shape.stance).has_triggers {
            self.pieces.clear();
            body.for_each_piece(thing, archetype, |piece, is_trigger| {
                if is_trigger {
                    self.pieces.push(piece);
                }
            });
            self.triggers.put(thing, &self.pieces, true);
        } else if !self.triggers.is_empty() {
            self.triggers.remove(thing);
        }
    }

    pub fn update_volume(&mut self, thing: Thing, volume: &Volume) {
        if !volume.is_active {
            self.remove(thing);
        } else if volume.zone == Zone::Trigger {
            let piece = Piece::new(Tag::whole(thing), Geometry::Convex(volume.convex()));
            self.triggers.put(thing, &[piece], false);
        } else {
            self.zones.set(thing.index(), &volume.bounds());
        }
    }

    /// Updates the indices from the state `old` to the state `new`. Solids that are the same in both are left
    /// alone.
    ///
    /// `catalogue` is the one that goes with `new`. The call fails if the world cannot hold a solid.
    pub fn update_all(&mut self, old: &State, new: &State, catalogue: &Catalogue) -> Result<(), Error> {
        for index in 0..old.solids.indices().end.max(new.solids.indices().end) {
            self.replace_solid(old.solids.at(index), new.solids.at(index), SolidChange::Pieces)?;
        }
        for index in 0..old.volumes.indices().end.max(new.volumes.indices().end) {
            self.replace_volume(old.volumes.at(index), new.volumes.at(index));
        }
        self.remove_missing(&old.props, &new.props);
        self.remove_missing(&old.bodies, &new.bodies);
        self.update_movables(new, catalogue);
        Ok(())
    }

    /// Updates the indices for a slot whose solid changes from `old` to `new`. `when_moved` is what to tell the world of a
    /// solid that differs only in its placement.
    pub fn replace_solid(
        &mut self,
        old: Entry<'_, Fixture>,
        new: Entry<'_, Fixture>,
        when_moved: SolidChange,
    ) -> Result<(), Error> {
        match (old, new) {
            (Some((thing, old)), Some((same, new))) if thing == same && old.has_pieces_of(new) => {
                if old.is_indexed_like(new) { Ok(()) } else { self.update_solid(thing, new, when_moved) }
            }
            _ => {
                old.into_iter().for_each(|(thing, _)| self.remove(thing));
                new.map_or(Ok(()), |(thing, solid)| self.update_solid(thing, solid, SolidChange::Pieces))
            }
        }
    }

    /// Updates the indices for a slot whose volume changes from `old` to `new`.
    pub fn replace_volume(&mut self, old: Entry<'_, Volume>, new: Entry<'_, Volume>) {
        if old == new {
            return;
        }
        if let Some((thing, volume)) = old
            && new.is_none_or(|(other, new)| (other, new.zone) != (thing, volume.zone))
        {
            self.remove(thing);
        }
        if let Some((thing, volume)) = new {
            self.update_volume(thing, volume);
        }
    }

    /// Removes the things of `old` that `new` lacks.
    pub fn remove_missing<T: Slotted>(&mut self, old: &Slots<T>, new: &Slots<T>) {
        old.handles().filter(|&thing| new.get(thing).is_err()).for_each(|thing| self.remove(thing));
    }

    /// Updates every prop and body.
    pub fn update_movables(&mut self, state: &State, catalogue: &Catalogue) {
        for (thing, prop) in state.props.iter() {
            self.update_prop(thing, prop);
        }
        for (thing, body) in state.bodies.iter() {
            self.update_body(thing, body, catalogue);
        }
    }

    pub fn remove(&mut self, thing: Thing) {
        self.triggers.remove(thing);
        match thing.kind() {
            Kind::Solid => {
                self.level.remove(thing);
                self.lifts.remove(&thing);
            }
            Kind::Prop => self.props.remove(thing),
            Kind::Body => {
                self.bodies.remove(thing.index());
                self.blockers.remove(thing);
            }
            Kind::Volume => self.zones.remove(thing.index()),
            Kind::Host | Kind::Projectile => {}
        }
    }

    fn collect_pieces(&mut self, pieces: impl Iterator<Item = Piece>) {
        self.pieces.clear();
        self.pieces.extend(pieces);
    }

    fn update_triggers(&mut self, thing: Thing, pieces: impl Iterator<Item = Piece>, is_moving: bool) {
        self.collect_pieces(pieces);
        self.triggers.put(thing, &self.pieces, is_moving);
    }
}
