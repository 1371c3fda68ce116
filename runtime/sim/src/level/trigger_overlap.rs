//! The record that a body or prop is in a trigger.

use bodyc_runtime::Id;
use serde::{Deserialize, Serialize};

use crate::serialization::optional_id;
use crate::thing::Thing;

/// A body or prop that was in a trigger when the last tick ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TriggerOverlap {
    /// The body or prop.
    pub visitor: Thing,
    /// A trigger volume, or a thing that has a part with `solid = false`.
    pub trigger: Thing,
    /// That part, or `None` for a volume.
    #[serde(with = "optional_id")]
    pub part: Option<Id>,
}
