//! Making a simulation, and running it.

mod bodies;
mod body_state;
mod bones;
mod checkpoints;
mod combat;
mod events;
mod level;
mod loaded_levels;
mod pieces;
mod queries;
mod record;
mod saves;
mod solids;
mod things;
mod volumes;

use std::ffi::c_void;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use bodyc_runtime::Generation;
use bodyc_sim::{self as sim, Clock, LoadReport, Reloaded, Simulation};

use crate::boundary::{
    Code, Fault, Handle, HandleTarget, In, List, Out, Result, Table, call, ensure, growing, plain,
};
use crate::host::{Host, Hosted};
use crate::pack::Pack;
use crate::values::{Bool, Id, Thing, Vec3};

/// A level and everything in it.
pub struct Sim {
    simulation: Simulation,
    clock: Clock,
    /// Overlap queries reuse this buffer, so that they stop allocating once it has grown.
    spare_hits: Mutex<Vec<sim::Hit>>,
    /// These three are kept, since a caller may need a second call to make room for them.
    reloaded: Reloaded,
    load_report: LoadReport,
    recording: Option<Vec<u8>>,
}

/// What is fixed when a simulation is made.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Settings {
    pub size: u64,
    /// In metres a second squared. A body's up is +Y whatever this is.
    pub gravity: Vec3,
    /// Without it, a `gravity` of zero means the default: 22.6 downward.
    pub has_gravity: Bool,
    /// The most bodies, corpses and props at once, and separately projectiles. 0 means 16,384.
    pub max_bodies: u32,
    /// The most pairs of bodies and props that one tick looks at. 0 means 65,536.
    pub max_pairs: u32,
    /// The most contacts that one tick reports. 0 means 16,384.
    pub max_contacts: u32,
    /// Whether bodies that overlap are left so, and not eased apart.
    pub no_spacing: Bool,
    /// Whether every pair of shapes takes the general path, which is for testing the closed forms.
    pub no_closed_forms: Bool,
    /// Whether a prop that has rested for half a second sleeps until something disturbs it.
    pub sleep: Bool,
    /// How many ticks make a second, from 20 to 240. 0 means 60.
    pub tick_rate: u32,
}

/// How far a simulation has got.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SimInfo {
    pub size: u64,
    /// How many ticks have run.
    pub ticks: u64,
    /// A hash of the latest pack's bytes.
    pub pack_hash: u64,
    /// How far its frame clock is into the next tick, from 0 to 1, for drawing.
    pub fraction: f64,
    /// Whether the last tick had more than `max_pairs`, so that some were not settled.
    pub has_too_many_pairs: Bool,
    /// Whether it had more than `max_contacts`, so that some were not reported.
    pub has_too_many_contacts: Bool,
}

/// Something that a reload could not carry over.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Loss {
    pub size: u64,
    pub thing: Thing,
    /// The status that it lost. If this is 0, the new pack lacks the thing's type, so the thing keeps its old type.
    pub status: Id,
}

/// Whether two things may collide. `first` is the lower of the two. It must not throw or call `longjmp`.
pub type PairFilter = Option<extern "C" fn(user: *mut c_void, first: Thing, second: Thing) -> Bool>;

growing!(Settings.no_closed_forms, SimInfo.has_too_many_contacts, Loss.status);
plain!(Settings {
    size,
    gravity,
    has_gravity,
    max_bodies,
    max_pairs,
    max_contacts,
    no_spacing,
    no_closed_forms,
    sleep,
    tick_rate
});

impl HandleTarget for Sim {
    fn table() -> &'static Table<Sim> {
        static TABLE: Table<Sim> = Table::new();
        &TABLE
    }
}

impl Deref for Sim {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.simulation
    }
}

impl DerefMut for Sim {
    fn deref_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }
}

impl Settings {
    fn get(self) -> sim::Settings {
        let mut settings = sim::Settings::default();
        let or = |cap: u32, usual: usize| if cap == 0 { usual } else { cap as usize };
        if self.has_gravity != 0 || self.gravity != Vec3::default() {
            settings.gravity = self.gravity.into();
        }
        settings.max_bodies = or(self.max_bodies, settings.max_bodies);
        settings.max_pairs = or(self.max_pairs, settings.max_pairs);
        settings.max_contacts = or(self.max_contacts, settings.max_contacts);
        settings.spacing = self.no_spacing == 0;
        settings.closed_forms = self.no_closed_forms == 0;
        settings.sleep = self.sleep != 0;
        if self.tick_rate != 0 {
            settings.tick_rate = self.tick_rate;
        }
        settings
    }
}

fn generation(pack: Handle<Pack>) -> Result<Generation> {
    pack.with(|pack| Ok(pack.0.clone()))
}

/// Makes an empty simulation. `settings` and `host` may be null. With a host, solids can still be added.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_new(
    pack: Handle<Pack>,
    settings: In<Settings>,
    host: In<Host>,
    sim: Out<Handle<Sim>>,
) -> Code {
    let make = || {
        let pack = generation(pack)?;
        let settings = settings.optional()?.map(Settings::get).unwrap_or_default();
        let simulation = match host.optional()? {
            Some(host) => Simulation::with_world(pack, settings, Hosted::new(host)?)?,
            None => Simulation::new(pack, settings)?,
        };
        Ok(Some(Sim {
            simulation,
            clock: Clock::new(&settings),
            spare_hits: Mutex::default(),
            reloaded: Reloaded::default(),
            load_report: LoadReport::default(),
            recording: None,
        }))
    };
    call(|| sim.make(make))
}

/// Frees a simulation. Once this has worked, its host is never asked again.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_free(sim: Handle<Sim>) -> Code {
    sim.free()
}

/// Runs one tick, which is a sixtieth of a second unless the settings have another `tick_rate`.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_tick(sim: Handle<Sim>) -> Code {
    sim.change(|sim| {
        sim.tick();
        Ok(())
    })
}

/// The same, with a filter. It is asked at most once about each pair that has a prop, a trigger or two
/// bodies in it. A pair that it refuses passes through each other and reports nothing.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_tick_filtered(sim: Handle<Sim>, filter: PairFilter, user: *mut c_void) -> Code {
    sim.change(|sim| {
        let filter = filter.ok_or_else(|| Fault::new(Code::BadPointer, "the filter is null"))?;
        sim.tick_filtered(|first, second| filter(user, first.into(), second.into()) != 0);
        Ok(())
    })
}

/// Adds a frame's seconds to the frame clock, and gives how many ticks to run for it: at most four, or above 60 Hz
/// those of a fifteenth of a second.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_advance_clock(sim: Handle<Sim>, seconds: f64, ticks: Out<u32>) -> Code {
    sim.change(|sim| {
        ensure((0.0..1e9).contains(&seconds), "a frame's seconds must be finite, and not negative")?;
        ticks.put(0_u32)?;
        ticks.put(sim.clock.advance(seconds))
    })
}

/// How far it has got, and which caps the last tick ran into.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_info(sim: Handle<Sim>, info: Out<SimInfo>) -> Code {
    sim.read(|sim| {
        info.put(SimInfo {
            size: 0,
            ticks: sim.ticks(),
            pack_hash: sim.pack_hash(),
            fraction: sim.clock.fraction(),
            has_too_many_pairs: sim.overflow().pairs.into(),
            has_too_many_contacts: sim.overflow().contacts.into(),
        })
    })
}

/// The settings in force, with the defaults filled in.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_settings(sim: Handle<Sim>, settings: Out<Settings>) -> Code {
    let cap = |cap: usize| u32::try_from(cap).unwrap_or(u32::MAX);
    sim.read(|sim| {
        let it = sim.settings();
        settings.put(Settings {
            size: 0,
            gravity: it.gravity.into(),
            has_gravity: 1,
            max_bodies: cap(it.max_bodies),
            max_pairs: cap(it.max_pairs),
            max_contacts: cap(it.max_contacts),
            no_spacing: (!it.spacing).into(),
            no_closed_forms: (!it.closed_forms).into(),
            sleep: it.sleep.into(),
            tick_rate: it.tick_rate,
        })
    })
}

/// A new handle to a copy of its latest pack, which a replay may have reloaded.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_copy_pack(sim: Handle<Sim>, pack: Out<Handle<Pack>>) -> Code {
    call(|| pack.make(|| sim.with(|sim| Ok(Some(Pack(Generation::new(sim.pack().as_bytes())?))))))
}

/// Gives everything its type from a new pack. Bodies keep their stance, statuses and share of health.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_reload(sim: Handle<Sim>, pack: Handle<Pack>) -> Code {
    sim.change(|sim| {
        sim.reloaded = sim.reload(generation(pack)?);
        Ok(())
    })
}

/// What the latest `bodyc_sim_reload` could not carry over.
#[unsafe(no_mangle)]
pub extern "C" fn bodyc_sim_losses(
    sim: Handle<Sim>,
    losses: List<Loss>,
    capacity: usize,
    count: Out<usize>,
) -> Code {
    sim.read(|sim| {
        let orphans = sim.reloaded.orphans.iter().map(|&thing| (thing, None));
        let all =
            orphans.chain(sim.reloaded.lost_statuses.iter().map(|&(thing, status)| (thing, Some(status))));
        losses.fill(
            capacity,
            count,
            all.map(|(thing, status)| Loss { size: 0, thing: thing.into(), status: status.into() }),
        )
    })
}
