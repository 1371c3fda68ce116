//! Damage, death, weapons and the rope.

use bodyc_sim as sim;

use super::Sim;
use crate::boundary::{Code, Handle, In, Out, ensure, growing, plain};
use crate::values::{Bool, Id, Place, Thing, Vec3};

/// An explosion. What it does falls evenly from its full strength at the centre to nothing at its radius.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Blast {
    pub size: u64,
    /// In metres.
    pub radius: f64,
    pub damage: f64,
    /// The speed that it gives to bodies, corpses and props, in m/s.
    pub push: f64,
}

/// A ball or a point that is swept tick by tick, and ends at the first thing that stops shots.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Projectile {
    pub size: u64,
    /// Of its centre.
    pub position: Vec3,
    /// In m/s.
    pub velocity: Vec3,
    /// 0 is a point.
    pub radius: f64,
    /// What a direct hit does, before the part's multiplier.
    pub damage: f64,
    /// The seconds that it has left. At launch, 0 means 10.
    pub lifetime: f64,
    /// Who fired it, if anyone. It passes through them.
    pub owner: Thing,
    /// At launch, a type to take `radius` and `has_gravity` from, if any.
    pub like: Id,
    /// Whether it falls.
    pub has_gravity: Bool,
    /// It must be 0.
    pub reserved: u32,
    /// A number of the game's own, which its events carry.
    pub user_data: u64,
    /// It hits only what is in some layer besides these. Its warhead reaches every layer.
    pub hidden_layers: u32,
    /// It must be 0.
    pub reserved2: u32,
}

growing!(Blast.push, Projectile.reserved);
plain!(Blast { size, radius, damage, push });
plain!(Projectile {
    size,
    position,
    velocity,
    radius,
    damage,
    lifetime,
    owner,
    like,
    has_gravity,
    reserved,
    user_data,
    hidden_layers,
    reserved2
});

impl Blast {
    fn get(self) -> sim::Blast {
        sim::Blast::new(self.radius, self.damage, self.push)
    }
}

/// Damages a body, corpse or prop. A body whose health runs out becomes a corpse, as the same thing.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_damage(sim: Handle<Sim>, thing: Thing, amount: f64) -> Code {
    sim.change(|sim| Ok(sim.damage(thing.get(), amount)?))
}

/// The same, with the attacker and the part that was hit, which the events carry. Either may be 0. `amount` is final, so
/// multiply it by a hit's `multiplier` first.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_damage_by(
    sim: Handle<Sim>,
    thing: Thing,
    amount: f64,
    by: Thing,
    part: Id,
) -> Code {
    sim.change(|sim| Ok(sim.damage_by(thing.get(), amount, by.optional(), part.optional())?))
}

/// Gives a living body health, up to its greatest.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_heal(sim: Handle<Sim>, body: Thing, amount: f64) -> Code {
    sim.change(|sim| Ok(sim.heal(body.get(), amount)?))
}

/// Puts a body at `position`, at rest, with full health and no statuses. It gives the corpse that stays
/// behind, if any.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_respawn(
    sim: Handle<Sim>,
    body: Thing,
    position: Vec3,
    corpse: Out<Thing>,
) -> Code {
    sim.change(|sim| corpse.put_optional(sim.respawn(body.get(), position)?))
}

/// Sets a projectile flying from the next tick. Unless `warhead` is null, it goes off where that hits.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_launch(
    sim: Handle<Sim>,
    projectile: In<Projectile>,
    warhead: In<Blast>,
    thing: Out<Thing>,
) -> Code {
    sim.change(|sim| {
        let from_c = projectile.get()?;
        ensure(from_c.reserved == 0 && from_c.reserved2 == 0, "`reserved` must be 0")?;
        let mut in_rust = sim::Projectile::new(from_c.position, from_c.velocity);
        in_rust.radius = from_c.radius;
        in_rust.gravity = from_c.has_gravity != 0;
        in_rust.damage = from_c.damage;
        in_rust.owner = from_c.owner.optional();
        in_rust.user_data = from_c.user_data;
        in_rust.mask = !from_c.hidden_layers;
        in_rust.blast = warhead.optional()?.map(Blast::get);
        if from_c.lifetime != 0.0 {
            in_rust.lifetime = from_c.lifetime;
        }
        if let Some(like) = from_c.like.optional() {
            ensure(
                from_c.radius == 0.0 && from_c.has_gravity == 0,
                "`like` replaces `radius` and `has_gravity`: leave them 0",
            )?;
            in_rust = in_rust.like(&sim.pack().get(like)?);
        }
        thing.put_optional(sim.launch(in_rust)?)
    })
}

/// A projectile in flight.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_projectile(sim: Handle<Sim>, thing: Thing, projectile: Out<Projectile>) -> Code {
    sim.read(|sim| {
        let it = sim.projectile(thing.get())?;
        projectile.put(Projectile {
            size: 0,
            position: it.position.into(),
            velocity: it.velocity.into(),
            radius: it.radius,
            damage: it.damage,
            lifetime: it.lifetime,
            owner: it.owner.into(),
            like: Id::default(),
            has_gravity: it.gravity.into(),
            reserved: 0,
            user_data: it.user_data,
            hidden_layers: !it.mask,
            reserved2: 0,
        })
    })
}

/// What goes off where a projectile hits. Its radius is 0 if nothing does.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_warhead(sim: Handle<Sim>, thing: Thing, blast: Out<Blast>) -> Code {
    sim.read(|sim| {
        let it = sim.projectile(thing.get())?.blast.unwrap_or(sim::Blast::new(0.0, 0.0, 0.0));
        blast.put(Blast { size: 0, radius: it.radius(), damage: it.damage(), push: it.push() })
    })
}

/// Sets off a blast now, on behalf of `by` if that is not 0. Solids that stop blasts give cover.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_blast(sim: Handle<Sim>, centre: Vec3, blast: In<Blast>, by: Thing) -> Code {
    sim.change(|sim| Ok(sim.blast(centre, blast.get()?.get(), by.optional())?))
}

/// Fires a living body's rope from its eyes, the way that it looks. A second shot lets go.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_fire_rope(sim: Handle<Sim>, body: Thing) -> Code {
    sim.change(|sim| Ok(sim.fire_rope(body.get())?))
}

/// Lets go of a body's rope, if it is out. Call it when the body changes weapon.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_drop_rope(sim: Handle<Sim>, body: Thing) -> Code {
    sim.change(|sim| Ok(sim.drop_rope(body.get())?))
}

/// Cuts a part off a body or corpse. Shots hit it where it is now, until a place is reported for it.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_sever(sim: Handle<Sim>, body: Thing, part_index: u32) -> Code {
    sim.change(|sim| Ok(sim.sever(body.get(), part_index)?))
}

/// Says where the host's physics has put a corpse's part, or a severed one, so that shots hit it there.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_report_part(
    sim: Handle<Sim>,
    body: Thing,
    part_index: u32,
    place: Place,
) -> Code {
    sim.change(|sim| Ok(sim.report_pose(body.get(), part_index, place.pose()?)?))
}
