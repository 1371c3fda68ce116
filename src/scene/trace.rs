//! Writes each tick as one line of JSON for `bodyc sim --trace`. Scripts rely on the fields, so they must not
//! change.

use std::fmt::{self, Display, Formatter};

use bodyc_sim::{BodyView, Hit, Vec3};
use serde_json::json;

use super::descriptions;
use super::number_format::rounded;
use super::run::Run;

/// Rounds to a nanometre, which hides floating-point noise but nothing that the simulation means.
fn number(value: f64) -> f64 {
    rounded(value, 9)
}

fn vector(value: Vec3) -> impl Display {
    fmt::from_fn(move |f| write!(f, "[{},{},{}]", number(value.x), number(value.y), number(value.z)))
}

impl Run {
    /// Formats the current tick. It writes directly, with no JSON tree, since a trace can hold millions of
    /// values.
    pub fn trace(&self) -> impl Display {
        fmt::from_fn(|f| {
            write!(f, r#"{{"tick":{},"#, self.now.tick)?;
            if self.now.tick == 0 {
                write!(f, r#""tick_rate":{},"#, self.now.scene.settings.tick_rate)?;
            }
            write!(f, r#""hash":"{:016x}","bodies":{{"#, self.now.simulation().hash())?;
            let present = self
                .now
                .instance
                .movers()
                .filter_map(|(name, thing)| Some((name, thing, self.now.instance.motion(thing)?)));
            for (count, (name, thing, (at, velocity))) in present.enumerate() {
                write!(
                    f,
                    r#"{}{}:{{"at":{},"velocity":{}"#,
                    comma(count),
                    json!(name),
                    vector(at),
                    vector(velocity)
                )?;
                if let Ok(body) = self.now.simulation().body(thing) {
                    self.trace_body(&body, f)?;
                }
                f.write_str("}")?;
            }
            f.write_str(r#"},"queries":{"#)?;
            for (count, (index, hit)) in self.answered().enumerate() {
                let name = self.now.scene.queries[index].name.as_str();
                write!(f, "{}{}:", comma(count), json!(name))?;
                self.trace_answer(hit, f)?;
            }
            f.write_str("}}")
        })
    }

    fn trace_body(&self, body: &BodyView<'_>, f: &mut Formatter<'_>) -> fmt::Result {
        let stance = json!(self.now.instance.stance_name(body));
        let wears = json!(body.wears().name());
        write!(
            f,
            r#","grounded":{},"mode":"{}","stance":{stance},"wears":{wears}"#,
            body.is_grounded(),
            body.mode().name()
        )?;
        write!(f, r#","height":{},"health":{}"#, body.shape().height(), number(body.health()))?;
        write!(f, r#","eye_height":{},"breath":{}"#, body.eye_height() as f32, number(body.breath()))?;
        let instance = &self.now.instance;
        let ground = body.ground();
        let stands_on = json!(ground.map(|ground| instance.name(ground.thing)));
        let part = json!(ground.and_then(|ground| instance.part_name(ground.thing, ground.part)));
        let material = json!(instance.material_name(ground.and_then(|ground| ground.material)));
        write!(f, r#","stands_on":{stands_on},"part":{part},"material":{material}"#)?;
        let stamina = number(body.stamina());
        let statuses = json!(self.now.instance.status_names(body));
        write!(f, r#","stamina":{stamina},"rope":"{}","statuses":{statuses}"#, descriptions::rope(body))
    }

    fn trace_answer(&self, hit: Option<&Hit>, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(hit) = hit else {
            return f.write_str(r#"{"hit":false,"target":null,"part":null,"material":null,"distance":null,"normal":null,"depth":null,"at":null}"#);
        };
        let target = json!(self.now.instance.name(hit.thing));
        let part = json!(self.now.instance.part_name(hit.thing, hit.part));
        let material = json!(self.now.instance.material_name(hit.material));
        write!(f, r#"{{"hit":true,"target":{target},"part":{part},"material":{material}"#)?;
        write!(f, r#","distance":{}"#, number(hit.distance))?;
        write!(
            f,
            r#","normal":{},"depth":{},"at":{}}}"#,
            vector(hit.normal),
            number(hit.depth),
            vector(hit.point)
        )
    }
}

fn comma(count: usize) -> &'static str {
    if count == 0 { "" } else { "," }
}
