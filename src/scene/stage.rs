//! A scene's solids, volumes and bodies in a simulation, and which is which.

use std::collections::BTreeMap;

use bodyc_runtime::Id;
use bodyc_sim::{BodyView, Simulation, Thing, Vec3};
use foldhash::HashMap;
use smol_str::SmolStr;

use crate::source::Span;

pub struct Member {
    pub name: SmolStr,
    pub span: Span,
    /// From the simulation's origin for it to the scene's. Only a box, which goes by its `min`, has one.
    pub offset: Vec3,
}

pub struct Stage {
    pub simulation: Simulation,
    pub(super) things: BTreeMap<SmolStr, Thing>,
    pub(super) movers: Vec<(SmolStr, Thing)>,
    pub(super) members: HashMap<Thing, Member>,
    /// In order of their bits.
    pub(super) layers: Vec<SmolStr>,
    /// Every stance that a body can come to be in. While it waits for room, its type may lack that one.
    pub(super) stances: HashMap<Id, SmolStr>,
}

impl Stage {
    /// A body, solid or volume of the scene. For any other name, a handle that the simulation refuses.
    pub fn thing(&self, name: &str) -> Thing {
        self.things.get(name).copied().unwrap_or(Thing::from_bits(0))
    }

    /// The bodies and props in order of name, with those that have been removed.
    pub fn movers(&self) -> impl Iterator<Item = (&str, Thing)> {
        self.movers.iter().map(|(name, thing)| (name.as_str(), *thing))
    }

    pub fn member(&self, thing: Thing) -> Option<&Member> {
        self.members.get(&thing)
    }

    pub fn name(&self, thing: Thing) -> &str {
        self.member(thing).map_or("", |member| &member.name)
    }

    pub fn stance_name(&self, body: &BodyView<'_>) -> &str {
        self.stances.get(&body.stance()).map_or("", SmolStr::as_str)
    }

    pub fn part_name(&self, thing: Thing, part: Option<Id>) -> Option<&str> {
        let part = part?;
        let found = match self.simulation.body(thing) {
            Ok(body) => body
                .wears()
                .stance(body.stance())
                .parts()
                .find(|it| it.id() == part)
                .or(body.wears().part(part)),
            Err(_) => self.simulation.solid(thing).ok()?.model()?.part(part),
        };
        found.map(|part| part.name())
    }

    /// In order of name.
    pub fn status_names(&self, body: &BodyView<'_>) -> Vec<&str> {
        let pack = self.simulation.pack();
        let mut names: Vec<&str> =
            body.statuses().filter_map(|(id, _)| Some(pack.status(id).ok()?.name())).collect();
        names.sort_unstable();
        names
    }

    /// The place and velocity of a body, solid or prop that is still there.
    pub fn motion(&self, thing: Thing) -> Option<(Vec3, Vec3)> {
        match self.simulation.body(thing) {
            Ok(body) => Some((body.position(), body.velocity())),
            Err(_) => {
                let solid = self.simulation.solid(thing).ok()?;
                Some((solid.pose().position + self.member(thing)?.offset, solid.velocity()))
            }
        }
    }

    pub(super) fn bits(&self, layers: &[String]) -> u32 {
        let bit = |layer: &String| 1_u32.checked_shl(self.layers.iter().position(|it| it == layer)? as u32);
        layers.iter().filter_map(bit).fold(0, |bits, bit| bits | bit)
    }

    pub(super) fn add_corpse(&mut self, corpse: Thing, of: Thing) {
        if let Some(body) = self.member(of) {
            let member = Member { name: format!("{}+corpse", body.name).into(), ..*body };
            self.members.insert(corpse, member);
        }
    }
}
