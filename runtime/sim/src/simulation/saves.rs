//! The call that loads a saved game onto the present level, and reports what it left out.

use std::collections::BTreeMap;
use std::sync::Arc;

use bodyc_runtime::Id;
use serde_bytes::ByteBuf;

use super::Simulation;
use crate::error::Error;
use crate::level::Source;
use crate::math::Vec3;
use crate::saving::merge_save::{merge, remove_deleted_types};
use crate::saving::snapshot::Snapshot;
use crate::saving::{Input, LeftOut, LoadReport, Omission};
use crate::state::State;
use crate::thing::Thing;

impl Simulation {
    /// Loads a snapshot of any pack, revision or tick rate onto the level that the simulation has now, as a saved game after a patch.
    ///
    /// Build the level first. The save then replaces the bodies, props, projectiles and count of ticks, and its bodies, props
    /// and projectiles keep their handles. The settings, solids and volumes stay, and each one that the save also has takes
    /// its saved state. A pack's level that the save had is loaded, with the patch's edits. Whatever has lost its type or its
    /// place is left out, and the report lists it.
    ///
    /// # Errors
    ///
    /// When the bytes are damaged, or the world cannot hold a solid. Nothing has then changed.
    #[doc(alias("load_game", "migrate"))]
    pub fn load_save(&mut self, snapshot: &[u8]) -> Result<LoadReport, Error> {
        let generation = self.catalogue.current.clone();
        let mut save = Snapshot::read(snapshot)?;
        let names = BTreeMap::from_iter(save.names.iter().map(|name| (Id::of(name), name.clone())));
        let saved_things = Vec::from_iter(save.state.things().map(|thing| describe(thing, &save.state)));

        let mut catalogue = save.catalogue(&self.catalogue)?;
        // The present solids need their own old packs.
        Arc::make_mut(&mut catalogue.older).extend(BTreeMap::clone(&self.catalogue.older));
        let deleted = remove_deleted_types(&mut save.state, &mut catalogue);
        let mut state = save.prepare(&self.state, &mut catalogue)?;
        let handles = merge(&mut state, &self.state, generation.pack())?;
        // The patch may have put a wall where something stood.
        state.bodies.iter_mut().for_each(|(_, body)| body.request_overlap_check());
        state.props.iter_mut().for_each(|(_, prop)| prop.needs_overlap_check = true);
        self.install(state, catalogue)?;
        let reloaded = self.switch_to(generation);
        self.record(|| Input::LoadSave(ByteBuf::from(snapshot)));

        let mut lost_statuses: BTreeMap<Thing, Vec<Id>> = BTreeMap::new();
        for (body, status) in reloaded.lost_statuses {
            lost_statuses.entry(body).or_default().push(status);
        }
        let mut report =
            LoadReport { refused_placements: reloaded.refused_placements, ..LoadReport::default() };
        for saved in saved_things {
            let now = handles.get(saved.thing);
            if deleted.contains(&saved.thing) && saved.id.is_some() {
                report.left_out.push(LeftOut { reason: Omission::DeletedType, ..saved });
            } else if self.state.user_data(now).is_err() {
                report.left_out.push(saved);
            } else if now != saved.thing {
                report.new_handles.push((saved.thing, now));
            } else {
                report.left_out.extend(lost_statuses.remove(&now).into_iter().flatten().map(|status| {
                    LeftOut { reason: Omission::DeletedStatus, id: Some(status), ..saved.clone() }
                }));
            }
        }
        for left_out in &mut report.left_out {
            left_out.name = left_out.id.and_then(|id| names.get(&id).cloned());
        }
        Ok(report)
    }
}

/// What the report says of a saved thing, if the level turns out to have no place for it.
fn describe(thing: Thing, save: &State) -> LeftOut {
    let (id, position) = if let Ok(body) = save.bodies.get(thing) {
        (Some(body.type_state.own_type), body.position)
    } else if let Ok(fixture) = save.fixture(thing) {
        let pose = fixture.placement.pose;
        match fixture.source {
            Source::Model { id, .. } => (Some(id), pose.position),
            Source::Primitive { centre, .. } => (None, pose.apply(centre * fixture.placement.scale)),
            Source::Triangles(_) | Source::Level { .. } => (None, pose.position),
        }
    } else {
        (None, save.volumes.get(thing).map_or(Vec3::ZERO, |volume| volume.middle().position))
    };
    let user_data = save.user_data(thing).unwrap_or(0);
    LeftOut { thing, reason: Omission::NotInLevel, id, name: None, position, user_data }
}
