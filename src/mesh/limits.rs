//! The limits that keep any model file from exhausting memory or time.

use std::cell::Cell;

use super::errors::{Result, error};
use super::model::Finding;
use crate::diagnostic::Code;

#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub max: u64,
    message: &'static str,
    help: &'static str,
}

const SPLIT: &str = "split it into several models, or export the collision nodes to a file of their own";
const SIMPLIFY: &str = "collide with simple stand-in meshes, not with the detailed ones that are drawn";

pub(super) const FILE_BYTES: Limit =
    Limit { max: 2 << 30, message: "the file is over the limit of 2 GiB for a model", help: SPLIT };

pub(super) const STRUCTURE_BYTES: Limit = Limit {
    max: 256 << 20,
    message: "the file's list of nodes, meshes and accessors is over the limit of 256 MiB",
    help: SPLIT,
};

pub(super) const ENTRY_BYTES: Limit = Limit {
    max: 8 << 20,
    message: "the description of one node, mesh or accessor is over the limit of 8 MiB",
    help: SPLIT,
};

pub(super) const NODES: Limit =
    Limit { max: 1_000_000, message: "the model is over the limit of 1 million nodes", help: SPLIT };

pub(super) const TRIANGLES: Limit = Limit {
    max: 5_000_000,
    message: "the model is over the limit of 5 million collision triangles, counting every instance",
    help: SIMPLIFY,
};

pub(super) const PARTS: Limit = Limit {
    max: 500_000,
    message: "the model is over the limit of 500,000 colliders, counting every instance",
    help: SPLIT,
};

pub(super) const BONES: Limit = Limit {
    max: bodyc_runtime::layout::MAX_BONES as u64,
    message: "its parts ride more than the limit of 256 bones",
    help: "a body's parts are its hit boxes, and a few of them will do for each limb",
};

pub(super) const PLACEMENTS: Limit = Limit {
    max: 100_000,
    message: "the layout is over the limit of 100,000 placed types, markers and volumes, counting every instance",
    help: "split it into several levels, which can be loaded together",
};

/// Counts what is read, unpacked or worked out, so it bounds time as well as memory.
pub(super) const DATA_BYTES: Limit = Limit {
    max: 1 << 30,
    message: "the model's collision data is over the limit of 1 GiB once unpacked",
    help: SPLIT,
};

pub(super) const HULL_POINTS: Limit = Limit {
    max: 1_000_000,
    message: "it is over the limit of 1 million vertices for a hull",
    help: SIMPLIFY,
};

pub(super) const DISTANCE: Limit = Limit {
    max: 1_000_000_000,
    message: "it reaches past the limit of 1 million km from the origin",
    help: "check the position and scale of the node and of its parents",
};

pub(super) const GENERATED_TRIANGLES: Limit = Limit {
    max: 2_000_000,
    message: "it is over the limit of 2 million triangles to generate hulls from",
    help: "generate them from a simpler copy of the model, or use `collision = \"triangles\"`",
};

pub(super) const GENERATED_SIZE: Limit = Limit {
    max: 10_000,
    message: "it is over the limit of 10 km across to generate hulls from",
    help: "if it is not in metres, set `mesh_scale`; or use `collision = \"triangles\"`",
};

pub(super) const PATTERN_TESTS: Limit = Limit {
    max: 20_000_000,
    message: "its nodes times the patterns in `nodes` and `except` are over the limit of 20 million",
    help: "use fewer patterns, with `*`",
};

/// A step is about one distance query. A piece of a kit takes tens of thousands.
pub(super) const GENERATION_STEPS: Limit = Limit {
    max: 40_000_000,
    message: "its hulls are over the limit of 40 million steps to generate",
    help: "raise `tolerance`, split the model, or use `collision = \"triangles\"`",
};

/// A step is one visit to a node of a tree of triangles. Each collision triangle takes tens.
pub(super) const MATERIAL_STEPS: Limit = Limit {
    max: 500_000_000,
    message: "its materials are over the limit of 500 million steps to find",
    help: "give each collision node one material of its own, or set `materials = false`",
};

pub(super) const MATERIAL_NAME_BYTES: Limit = Limit {
    max: 256,
    message: "the name of one of its materials is over the limit of 256 bytes",
    help: "shorten the name, or set `materials = false`",
};

/// Ordinary shapes take tens of steps a point. Contrived ones could take a step for every pair.
pub(super) const fn hull_steps(points: usize) -> Limit {
    Limit {
        max: 2_000 * points as u64,
        message: "its hull is over the limit of 2,000 steps a vertex to build",
        help: SIMPLIFY,
    }
}

impl Limit {
    pub fn with_max(self, max: u64) -> Limit {
        Limit { max, ..self }
    }

    pub fn check(self, amount: u64) -> Result<()> {
        if amount <= self.max { Ok(()) } else { Err(self.exceeded()) }
    }

    pub fn exceeded(self) -> Finding {
        error(Code::Limit, self.message, self.help)
    }
}

/// A running total that fails once it passes its limit. Add to it before doing the work that it counts.
pub(super) struct Budget {
    limit: Limit,
    used: Cell<u64>,
}

impl Budget {
    pub fn new(limit: Limit) -> Self {
        Self { limit, used: Cell::new(0) }
    }

    pub fn add(&self, amount: usize) -> Result<()> {
        self.add_each(amount, 1)
    }

    pub fn add_each(&self, count: usize, each: usize) -> Result<()> {
        self.used.set(self.used.get().saturating_add((count as u64).saturating_mul(each as u64)));
        self.limit.check(self.used.get())
    }

    pub fn left(&self) -> u64 {
        self.limit.max.saturating_sub(self.used.get())
    }
}
