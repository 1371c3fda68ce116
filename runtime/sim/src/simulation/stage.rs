//! The indices that queries go through. They mirror the state, and hold nothing of their own.

use std::collections::BTreeSet;

use crate::body::Body;
use crate::content::Look;
use crate::error::Error;
use crate::geometry::Convex;
use crate::level::{Fixture, Prop, Volume, Zone};
use crate::math::Vec3;
use crate::thing::{Kind, Thing};
use crate::tree::Tree;
use crate::world::{Geometry, Piece, Solids, Tag, World};

pub(super) struct Stage {
    pub level: Box<dyn World>,
    pub props: Solids,
    /// Trigger volumes, and the trigger parts of everything.
    pub triggers: Solids,
    /// Liquids, ladders and portals, by slot.
    pub zones: Tree,
    /// Bodies and corpses, by slot.
    pub crowd: Tree,
    /// The solids that are moving, or were in the last tick.
    pub lifts: BTreeSet<Thing>,
    pieces: Vec<Piece>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Pieces,
    Place,
}

impl Stage {
    pub fn new(level: Box<dyn World>) -> Stage {
        let (props, triggers, zones, crowd, lifts, pieces) = Default::default();
        Stage { level, props, triggers, zones, crowd, lifts, pieces }
    }

    #[inline]
    pub fn any_props(&self) -> Option<&Solids> {
        (!self.props.is_empty()).then_some(&self.props)
    }

    pub fn put_solid(&mut self, thing: Thing, solid: &Fixture, change: Change) -> Result<(), Error> {
        if !solid.is_active {
            self.remove(thing);
            return Ok(());
        }
        let (pose, velocity) = (&solid.placement.pose, solid.placement.velocity);
        self.gather(solid.pieces(thing, velocity, false));
        match change {
            Change::Pieces => self.level.insert(thing, pose, &self.pieces)?,
            Change::Place => self.level.shift(thing, pose, &self.pieces)?,
        }
        if velocity != Vec3::ZERO || solid.previous != pose.position {
            self.lifts.insert(thing);
        } else {
            self.lifts.remove(&thing);
        }
        self.put_triggers(thing, solid.pieces(thing, velocity, true), change == Change::Place);
        Ok(())
    }

    pub fn put_prop(&mut self, thing: Thing, prop: &Prop) {
        if !prop.fixture.is_active {
            return self.remove(thing);
        }
        self.gather(prop.fixture.pieces(thing, prop.pace(), false));
        self.props.put(thing, &self.pieces, true);
        self.put_triggers(thing, prop.fixture.pieces(thing, prop.pace(), true), true);
    }

    #[inline]
    pub fn put_body(&mut self, thing: Thing, body: &Body, look: &Look) {
        if !body.is_active {
            return self.remove(thing);
        }
        self.crowd.set(thing.index(), &body.cover(look));
        if look.stance(body.figure.stance).has_triggers {
            self.pieces.clear();
            body.each_piece(thing, look, |piece, is_trigger| self.pieces.extend(is_trigger.then_some(piece)));
            self.triggers.put(thing, &self.pieces, true);
        } else if !self.triggers.is_empty() {
            self.triggers.remove(thing);
        }
    }

    pub fn put_volume(&mut self, thing: Thing, volume: &Volume) {
        if !volume.is_active {
            self.remove(thing);
        } else if volume.zone == Zone::Trigger {
            let piece = Piece::new(Tag::whole(thing), Geometry::Convex(Convex::filling(&volume.bounds)));
            self.triggers.put(thing, &[piece], false);
        } else {
            self.zones.set(thing.index(), &volume.bounds);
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
            Kind::Body => self.crowd.remove(thing.index()),
            Kind::Volume => self.zones.remove(thing.index()),
            Kind::Host | Kind::Projectile => {}
        }
    }

    fn gather(&mut self, pieces: impl Iterator<Item = Piece>) {
        self.pieces.clear();
        self.pieces.extend(pieces);
    }

    fn put_triggers(&mut self, thing: Thing, pieces: impl Iterator<Item = Piece>, is_moving: bool) {
        self.gather(pieces);
        self.triggers.put(thing, &self.pieces, is_moving);
    }
}

/// The convex solids that a prop moves as. A walk surface moves as the box around it.
pub(super) fn shapes_of(thing: Thing, prop: &Fixture) -> impl Iterator<Item = Convex> {
    prop.pieces(thing, Vec3::ZERO, false).map(|piece| match piece.geometry {
        Geometry::Convex(convex) => convex,
        Geometry::Mesh(mesh, pose) => Convex::filling(&mesh.bounds()).posed(&pose),
    })
}
