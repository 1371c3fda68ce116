//! A query as a question to the simulation.

use bodyc_runtime::Stops;
use bodyc_sim::{Convex, Filter, Hit, Vec3};

use super::conversions::{rotation, shape};
use super::stage::Stage;
use crate::language::scene::{Ask, Query};
use crate::language::types::Stop;

impl Stage {
    pub(super) fn ask(&self, query: &Query) -> Option<Hit> {
        let filter = match query.ask {
            Ask::Shot => Filter::SHOT,
            Ask::Sight => Filter::SIGHT,
            Ask::Blast => Filter::BLAST,
            Ask::Line => Filter::MOVE,
            Ask::Cast => Filter::stopping(query.stops.as_deref().map_or(Stops::NONE, Stop::set)),
        };
        let ignored = query.ignore.as_deref().map(|name| self.thing(name));
        let filter = query.mask.as_deref().map_or(filter, |mask| filter.in_layers(self.bits(mask)));
        let filter = filter.ignoring(ignored.as_slice());
        let Some(sizes) = &query.shape else { return self.simulation.ray(query.from, query.to, filter) };
        let convex = Convex::shape(shape(sizes), query.from, rotation(query.yaw, query.rotation));
        let path = Vec3::from(query.to) - Vec3::from(query.from);
        self.simulation.cast(&convex, path, path.length(), filter)
    }
}
