//! Runs a bodyc pack in Bevy.
//!
//! ```no_run
//! use bevy_app::{App, Startup};
//! use bevy_ecs::prelude::*;
//! use bevy_transform::components::Transform;
//! use bodyc_bevy::{Body, BodycPlugin, Controls, Level};
//!
//! fn start(mut commands: Commands) {
//!     commands.spawn(Level::new("crypt"));
//!     commands.spawn((Body::player("captain"), Controls::default(), Transform::from_xyz(0.0, 0.0, -4.0)));
//! }
//!
//! # let mut app = App::new();
//! // After Bevy's `DefaultPlugins`:
//! app.add_plugins(BodycPlugin::new("game.bodypack")).add_systems(Startup, start);
//! ```
//!
//! The simulation owns where things are. Each of its things has one entity, whose `Transform` follows it. Everything that has no
//! component here is a call on the [`Sim`] resource.

mod components;
mod levels;
mod messages;
mod pack;
mod sim;
mod things;
mod tick;
mod transforms;

use bevy_app::{App, FixedPostUpdate, Plugin, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_asset::{AssetApp, AssetServer};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
pub use bodyc_runtime;
pub use bodyc_sim;
use bodyc_sim::Settings;
pub use components::{Appearance, Body, Controls, InLevel, Level, LevelEntities, Marker, Model, SimThing};
pub use messages::{PackReloaded, SimError, SimEvent};
pub use pack::PackAsset;
pub use sim::Sim;

/// Loads a pack, and runs its simulation on Bevy's fixed timestep. Add it after `AssetPlugin` and `TimePlugin`.
#[derive(Clone, Debug)]
pub struct BodycPlugin {
    pack: String,
    settings: Settings,
}

/// The plugin's systems, for ordering a game's own.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodycSystems {
    /// Runs one tick and sends its events, in `FixedPostUpdate`. So a game's `FixedUpdate` comes before each tick.
    Tick,
    /// Brings every entity up to date with the simulation, once a frame and just before `Update`.
    Sync,
}

impl BodycPlugin {
    /// `pack` is the pack's path among the assets.
    pub fn new(pack: impl Into<String>) -> BodycPlugin {
        BodycPlugin { pack: pack.into(), settings: Settings::default() }
    }

    /// Sets the simulation's settings. Their tick rate becomes that of Bevy's fixed timestep.
    #[must_use]
    pub fn settings(self, settings: Settings) -> BodycPlugin {
        BodycPlugin { settings, ..self }
    }
}

impl Plugin for BodycPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<PackAsset>().register_asset_loader(pack::PackLoader);
        let handle = app.world().resource::<AssetServer>().load(self.pack.clone());
        // A rate that the simulation will refuse must not make Bevy panic first.
        let timestep = Time::<Fixed>::from_hz(self.settings.tick_rate.max(1).into());

        let take_input =
            || (levels::load, things::add_bodies, things::add_models, tick::apply_controls).chain();
        let update_entities = || (things::mirror, levels::label).chain();
        let before_ticks = (pack::follow, take_input().run_if(resource_exists::<Sim>)).chain();
        let each_tick = (take_input(), update_entities(), tick::run).chain().in_set(BodycSystems::Tick);
        let after_ticks = (update_entities(), transforms::update).chain().in_set(BodycSystems::Sync);
        app.insert_resource(pack::PackSource { handle, settings: self.settings })
            .insert_resource(timestep)
            .add_message::<SimEvent>()
            .add_message::<SimError>()
            .add_message::<PackReloaded>()
            .add_observer(things::remove_despawned)
            .add_observer(levels::unload_despawned)
            .add_systems(RunFixedMainLoop, before_ticks.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
            .add_systems(FixedPostUpdate, each_tick.run_if(resource_exists::<Sim>))
            .add_systems(
                RunFixedMainLoop,
                after_ticks
                    .run_if(resource_exists::<Sim>)
                    .in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            );
    }
}
