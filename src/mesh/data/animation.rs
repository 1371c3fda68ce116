//! Samples one frame of an animation clip, as "Animation Sampler Interpolation Modes" in the glTF 2.0 specification says.

use std::array;
use std::collections::BTreeMap;

use serde::Deserialize;

use super::accessors::Accessors;
use super::array::Array;
use crate::mesh::errors::{Result, damaged};
use crate::mesh::file::{ANIMATION_POINTER, Table};
use crate::mesh::node_tree::Animated;

#[derive(Deserialize)]
struct ClipEntry {
    #[serde(default)]
    channels: Vec<Channel>,
    #[serde(default)]
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct Channel {
    sampler: usize,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<u32>,
    path: String,
    #[serde(default)]
    extensions: serde_json::Value,
}

#[derive(Deserialize)]
struct Sampler {
    input: u32,
    output: u32,
    #[serde(default)]
    interpolation: Interpolation,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

/// One frame of a clip.
#[derive(Default)]
pub(in crate::mesh) struct Sample {
    pub nodes: BTreeMap<u32, Animated>,
    /// The time of the last key that moves a node, in seconds.
    pub duration: f64,
}

/// A sampler's keys, checked, with the two that lie on either side of one time.
struct Keys<'a> {
    values: &'a Array,
    interpolation: Interpolation,
    /// Before the first key and after the last, these are the same.
    around: [usize; 2],
    /// The seconds between those two, and the share of them that has passed.
    seconds: f64,
    share: f64,
}

impl Target {
    /// The node and the property that it animates, if it animates a node.
    fn node_and_path(&self) -> Option<(u32, &str)> {
        let Some(pointer) = self.extensions[ANIMATION_POINTER]["pointer"].as_str() else {
            return Some((self.node?, &self.path));
        };
        let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
        Some((node.parse().ok()?, path))
    }
}

/// Shape keys are left out, since parts are rigid.
pub(super) fn sample(clip: u32, time: f64, accessors: &mut Accessors) -> Result<Sample> {
    let document = accessors.document;
    let entry: ClipEntry = document.get(Table::Animations, clip)?;
    let mut sample = Sample::default();
    for channel in &entry.channels {
        let Some((node, path @ ("translation" | "rotation" | "scale"))) = channel.target.node_and_path()
        else {
            continue;
        };
        if node >= document.count(Table::Nodes) {
            return Err(damaged(format!("it moves node {node}, which does not exist")));
        }
        let sampler = entry.samplers.get(channel.sampler);
        let sampler =
            sampler.ok_or_else(|| damaged("one of its channels uses a sampler that does not exist"))?;
        let times = key_times(sampler, accessors)?;
        sample.duration = sample.duration.max(times[times.len() - 1]);
        let values = accessors.get(sampler.output, if path == "rotation" { 4 } else { 3 }, "key values")?;
        let keys = Keys::new(&times, &values, sampler.interpolation, time)?;
        let animated = sample.nodes.entry(node).or_default();
        match path {
            "translation" => animated.translation = Some(keys.interpolated()?),
            "scale" => animated.scale = Some(keys.interpolated()?),
            _ => animated.rotation = Some(keys.rotation()?),
        }
    }
    Ok(sample)
}

/// There is at least one, since no accessor is empty.
fn key_times(sampler: &Sampler, accessors: &mut Accessors) -> Result<Vec<f64>> {
    let array = accessors.get(sampler.input, 1, "key times")?;
    accessors.document.data_bytes.add_each(array.count, size_of::<f64>())?;
    let times = Vec::from_iter((0..array.count).map(|key| array.get::<1>(key)[0]));
    if !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
        return Err(damaged("its key times are not numbers in ascending order"));
    }
    Ok(times)
}

impl<'a> Keys<'a> {
    fn new(times: &[f64], values: &'a Array, interpolation: Interpolation, time: f64) -> Result<Keys<'a>> {
        let values_for_each_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if values.count != values_for_each_key * times.len() {
            return Err(damaged(format!("it has {} key times but {} key values", times.len(), values.count)));
        }
        // Key times have 32 bits. A time that is written as a key's must not fall just short of that key.
        let time = f64::from(time as f32);
        let passed = times.partition_point(|&key| key <= time);
        let around @ [before, after] = [passed.saturating_sub(1), passed.min(times.len() - 1)];
        let seconds = times[after] - times[before];
        let is_held = before == after || interpolation == Interpolation::Step;
        let share = if is_held { 0.0 } else { (time - times[before]) / seconds };
        Ok(Keys { values, interpolation, around, seconds, share })
    }

    /// The values of the two keys. A cubic spline stores each between its two tangents.
    fn ends<const N: usize>(&self) -> [[f64; N]; 2] {
        let is_spline = self.interpolation == Interpolation::CubicSpline;
        self.around.map(|key| self.values.get(if is_spline { 3 * key + 1 } else { key }))
    }

    fn interpolated<const N: usize>(&self) -> Result<[f64; N]> {
        let [from, to] = self.ends::<N>();
        let t = self.share;
        let value: [f64; N] = if self.interpolation == Interpolation::CubicSpline {
            let leaving = self.values.get::<N>(3 * self.around[0] + 2);
            let arriving = self.values.get::<N>(3 * self.around[1]);
            array::from_fn(|i| {
                let tangents = (leaving[i] * (1.0 - t) - arriving[i] * t) * t * (1.0 - t) * self.seconds;
                from[i] + (to[i] - from[i]) * t * t * (3.0 - 2.0 * t) + tangents
            })
        } else {
            array::from_fn(|i| from[i] + (to[i] - from[i]) * t)
        };
        if !value.iter().all(|term| term.is_finite()) {
            return Err(damaged("one of its key values is not a number"));
        }
        Ok(value)
    }

    fn rotation(&self) -> Result<[f64; 4]> {
        let not_unit = || damaged("one of its rotations is not a unit quaternion");
        let ends = self.ends::<4>();
        if !ends.iter().all(|&end| (0.9..1.1).contains(&dot(end, end))) {
            return Err(not_unit());
        }
        let value = match self.interpolation {
            Interpolation::CubicSpline => self.interpolated()?,
            Interpolation::Step | Interpolation::Linear => slerp(ends.map(unit), self.share),
        };
        if dot(value, value).is_normal() { Ok(unit(value)) } else { Err(not_unit()) }
    }
}

fn dot(a: [f64; 4], b: [f64; 4]) -> f64 {
    (0..4).map(|i| a[i] * b[i]).sum()
}

fn unit(quaternion: [f64; 4]) -> [f64; 4] {
    let length = dot(quaternion, quaternion).sqrt();
    quaternion.map(|term| term / length)
}

/// Turns at an even rate, the short way round (Ken Shoemake, "Animating Rotation with Quaternion Curves", 1985).
fn slerp([from, to]: [[f64; 4]; 2], share: f64) -> [f64; 4] {
    let cosine = dot(from, to);
    let angle = libm::acos(cosine.abs().min(1.0));
    let weight = |share: f64| if angle < 1e-6 { share } else { libm::sin(angle * share) / libm::sin(angle) };
    let weights = [weight(1.0 - share), weight(share).copysign(cosine)];
    array::from_fn(|i| from[i] * weights[0] + to[i] * weights[1])
}
