//! A tick as one line of JSON. Its fields are a contract: scripts rely on them.

use std::fmt::{self, Display, Formatter};

use bodyc_sim::{BodyView, Hit, Vec3};
use serde_json::json;

use super::account;
use super::numbers::rounded;
use super::run::Run;

/// A nanometre hides the noise of arithmetic, and nothing that the simulation means.
fn number(value: f64) -> f64 {
    rounded(value, 9)
}

fn vector(value: Vec3) -> impl Display {
    fmt::from_fn(move |f| write!(f, "[{},{},{}]", number(value.x), number(value.y), number(value.z)))
}

impl Run {
    /// Written straight out, since a trace can be millions of values long.
    pub fn trace(&self) -> impl Display {
        fmt::from_fn(|f| {
            write!(
                f,
                r#"{{"tick":{},"hash":"{:016x}","bodies":{{"#,
                self.now.tick,
                self.now.simulation().hash()
            )?;
            let present = self
                .now
                .stage
                .movers()
                .filter_map(|(name, thing)| Some((name, thing, self.now.stage.motion(thing)?)));
            for (count, (name, thing, (at, velocity))) in present.enumerate() {
                write!(
                    f,
                    r#"{}{}:{{"at":{},"velocity":{}"#,
                    comma(count),
                    json!(name),
                    vector(at),
                    vector(velocity)
                )?;
                self.now.simulation().body(thing).map_or(Ok(()), |body| self.trace_body(&body, f))?;
                f.write_str("}")?;
            }
            f.write_str(r#"},"queries":{"#)?;
            for (count, (position, hit)) in self.answered().enumerate() {
                let name = self.now.scene.queries[position].name.as_str();
                write!(f, "{}{}:", comma(count), json!(name))?;
                self.trace_answer(hit, f)?;
            }
            f.write_str("}}")
        })
    }

    fn trace_body(&self, body: &BodyView<'_>, f: &mut Formatter<'_>) -> fmt::Result {
        let (stance, wears) = (json!(self.now.stage.stance_name(body)), json!(body.wears().name()));
        write!(
            f,
            r#","grounded":{},"mode":"{}","stance":{stance},"wears":{wears}"#,
            body.is_grounded(),
            body.mode().name()
        )?;
        write!(f, r#","height":{},"health":{}"#, body.shape().height(), number(body.health()))?;
        write!(f, r#","eye_height":{},"breath":{}"#, body.eye_height() as f32, number(body.breath()))?;
        let (stamina, statuses) = (number(body.stamina()), json!(self.now.stage.status_names(body)));
        write!(f, r#","stamina":{stamina},"rope":"{}","statuses":{statuses}"#, account::rope(body))
    }

    fn trace_answer(&self, hit: Option<&Hit>, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(hit) = hit else {
            return f.write_str(r#"{"hit":false,"target":null,"part":null,"distance":null,"normal":null,"depth":null,"at":null}"#);
        };
        let (target, part) =
            (json!(self.now.stage.name(hit.thing)), json!(self.now.stage.part_name(hit.thing, hit.part)));
        write!(f, r#"{{"hit":true,"target":{target},"part":{part},"distance":{}"#, number(hit.distance))?;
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
