//! Loads the pack as an asset, starts the simulation from it, and reloads that when the asset changes.

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetEvent, AssetLoader, Assets, Handle, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bodyc_runtime::{Changes, Generation};
use bodyc_sim::{Settings, Simulation};

use crate::components::Refused;
use crate::messages::{PackReloaded, report};
use crate::sim::Sim;

/// A `.bodypack` file.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct PackAsset(Generation);

#[derive(TypePath)]
pub(crate) struct PackLoader;

impl AssetLoader for PackLoader {
    type Asset = PackAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> Result<PackAsset, BevyError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(PackAsset(Generation::new(bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["bodypack"]
    }
}

/// What the plugin was told to run.
#[derive(Resource)]
pub(crate) struct PackSource {
    pub handle: Handle<PackAsset>,
    pub settings: Settings,
}

/// A file that is not a whole pack never becomes an asset, so the simulation keeps the last good one.
pub(crate) fn follow(
    mut asset_events: MessageReader<AssetEvent<PackAsset>>,
    source: Res<PackSource>,
    packs: Res<Assets<PackAsset>>,
    sim: Option<ResMut<Sim>>,
    refused: Query<Entity, With<Refused>>,
    mut commands: Commands,
) {
    let is_news =
        |event: &&AssetEvent<PackAsset>| event.is_added(&source.handle) || event.is_modified(&source.handle);
    let has_news = asset_events.read().filter(is_news).count() > 0;
    let Some(PackAsset(pack)) = packs.get(&source.handle).filter(|_| has_news) else { return };
    let Some(mut sim) = sim else {
        return match Simulation::new(pack.clone(), source.settings) {
            Ok(simulation) => commands.insert_resource(Sim::new(simulation)),
            Err(error) => report(&mut commands, None, error),
        };
    };
    if pack.pack().as_bytes() != sim.pack().as_bytes() {
        let changes = Changes::between(&sim.pack(), &pack.pack());
        let reloaded = sim.reload(pack.clone());
        sim.needs_labels = true;
        commands.write_message(PackReloaded { changes, reloaded });
        for entity in refused {
            commands.entity(entity).remove::<Refused>();
        }
    }
}
