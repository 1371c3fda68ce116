//! Measures the distance walked and detects faults. It uses only positions, and geometry code that no engine shares.

use std::collections::HashMap;
use std::fmt;

use bodyc_sim::Vec3;

use crate::level::{Block, HEIGHT, Level, MAX_SLOPE, RADIUS, STEP_HEIGHT, ground};
use crate::walk::Judge;
use crate::walkers::to_vec3;

/// A tick that ends deeper than this in a solid is a fault, in metres.
const MAX_PENETRATION: f64 = 1e-3;
/// A walker stands on anything within this distance, which is more than any engine's skin width.
const SUPPORT_DISTANCE: f64 = 0.03;
/// A step may exceed the limit by this much, since the terrain's triangles only follow `ground`.
const STEP_TOLERANCE: f64 = 0.03;
/// The side of a cell of the grid that indexes the obstacles.
const CELL_SIZE: f64 = 2.0;

#[derive(Clone, Copy)]
enum Obstacle<'a> {
    Block(&'a Block),
    Triangle([Vec3; 3]),
}

struct Walker {
    feet: Vec3,
    /// The height of the highest point that it stood on, when it last stood on anything.
    support: Option<f64>,
    has_fallen: bool,
}

pub struct WalkValidator<'a> {
    cells: HashMap<[i32; 2], Vec<Obstacle<'a>>>,
    walkers: Vec<Walker>,
    walked: f64,
    ticks_inside: usize,
    deepest: f64,
    high_steps: usize,
    first_fault: Option<(usize, Vec3)>,
}

fn cell(term: f64) -> i32 {
    (term / CELL_SIZE).floor() as i32
}

impl<'a> WalkValidator<'a> {
    pub fn new(level: &'a Level) -> WalkValidator<'a> {
        let corners = |it: &[u32; 3]| it.map(|corner| to_vec3(level.points[corner as usize]));
        let triangles = level.triangles.iter().map(corners).map(Obstacle::Triangle);
        let mut cells = HashMap::<_, Vec<_>>::new();
        for solid in level.blocks.iter().map(Obstacle::Block).chain(triangles) {
            let (centre, radius) = solid.bounding_circle();
            let reach = radius + f64::from(RADIUS) + SUPPORT_DISTANCE;
            let span = |middle: f64| cell(middle - reach)..=cell(middle + reach);
            for key in span(centre.x).flat_map(|x| span(centre.z).map(move |z| [x, z])) {
                cells.entry(key).or_default().push(solid);
            }
        }
        let walker = |&feet| Walker { feet: to_vec3(feet), support: None, has_fallen: false };
        let walkers = level.starts.iter().map(walker).collect();
        WalkValidator {
            cells,
            walkers,
            walked: 0.0,
            ticks_inside: 0,
            deepest: 0.0,
            high_steps: 0,
            first_fault: None,
        }
    }
}

impl Judge for WalkValidator<'_> {
    fn record(&mut self, index: usize, feet: [f64; 3]) {
        let walker = &mut self.walkers[index];
        let feet = Vec3::from(feet);
        let radius = f64::from(RADIUS);
        self.walked += (feet.x - walker.feet.x).hypot(feet.z - walker.feet.z);
        walker.feet = feet;

        let low = feet + Vec3::Y * radius;
        let mut depth = 0.0;
        let mut support = None::<f64>;
        let mut is_high_step = false;
        for solid in self.cells.get(&[cell(feet.x), cell(feet.z)]).into_iter().flatten() {
            let (on_axis, on_solid) = solid.nearest(low, low.y + f64::from(HEIGHT) - 2.0 * radius);
            let (rise, distance) = (on_axis.y - on_solid.y, (on_axis - on_solid).length());
            depth = f64::max(depth, radius - distance);
            // On a slope the ground goes on rising ahead of the feet, so a step begins at the foot of its riser.
            let foot = f64::from(ground(on_solid.x as f32, on_solid.z as f32));
            let is_high =
                |before: f64| on_solid.y - before.max(foot) > f64::from(STEP_HEIGHT) + STEP_TOLERANCE;
            let is_high = walker.support.is_some_and(is_high);
            // Any contact with a low edge counts as support. A round foot can touch a high edge without climbing it.
            let slope = if is_high { f64::from(MAX_SLOPE) } else { 90.0 };
            if distance < radius + SUPPORT_DISTANCE && rise > distance * slope.to_radians().cos() {
                support = Some(support.map_or(on_solid.y, |it| it.max(on_solid.y)));
                is_high_step |= is_high;
            }
            walker.has_fallen |= solid.is_over(low);
        }
        self.ticks_inside += usize::from(depth > MAX_PENETRATION);
        self.deepest = self.deepest.max(depth);
        self.high_steps += usize::from(is_high_step);
        if is_high_step || depth > MAX_PENETRATION || walker.has_fallen {
            self.first_fault.get_or_insert((index, feet));
        }
        walker.support = support.or(walker.support);
    }
}

impl Obstacle<'_> {
    /// The centre and radius of a circle around the obstacle, seen from above.
    fn bounding_circle(&self) -> (Vec3, f64) {
        match *self {
            Obstacle::Block(it) => (to_vec3(it.centre), f64::from(it.size[0].hypot(it.size[2])) / 2.0),
            Obstacle::Triangle(corners) => {
                let centre = (corners[0] + corners[1] + corners[2]) / 3.0;
                (centre, corners.map(|it| (it - centre).length()).into_iter().fold(0.0, f64::max))
            }
        }
    }

    /// The nearest points of an upright segment from `low` to the height `top`, and of the solid.
    fn nearest(&self, low: Vec3, top: f64) -> (Vec3, Vec3) {
        match *self {
            Obstacle::Block(block) => {
                let (centre, half) = (to_vec3(block.centre), to_vec3(block.size) * 0.5);
                let (sin, cos) = f64::from(block.yaw).to_radians().sin_cos();
                let axes = [Vec3::new(cos, 0.0, -sin), Vec3::Y, Vec3::new(sin, 0.0, cos)];
                let on_axis = Vec3::new(low.x, centre.y.clamp(low.y, top), low.z);
                let along = |axis: usize| {
                    axes[axis] * (on_axis - centre).dot(axes[axis]).clamp(-half[axis], half[axis])
                };
                (on_axis, centre + along(0) + along(1) + along(2))
            }
            // The terrain is gentle, so it is nearest to the segment's lower end.
            Obstacle::Triangle([a, b, c]) => {
                let normal = (b - a).cross(c - a).unit().expect("no triangle is degenerate");
                let edges = [(a, b), (b, c), (c, a)];
                if edges.iter().all(|&(from, to)| (to - from).cross(low - from).dot(normal) >= 0.0) {
                    return (low, low - normal * (low - a).dot(normal));
                }
                let [x, y, z] = edges.map(|(from, to)| {
                    from + (to - from)
                        * ((low - from).dot(to - from) / (to - from).dot(to - from)).clamp(0.0, 1.0)
                });
                let nearer = |a: Vec3, b: Vec3| if (a - low).length() < (b - low).length() { a } else { b };
                (low, nearer(x, nearer(y, z)))
            }
        }
    }

    /// Whether it is a piece of the terrain that lies straight above `point`.
    fn is_over(&self, point: Vec3) -> bool {
        let Obstacle::Triangle([a, b, c]) = *self else { return false };
        [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).y >= 0.0)
            && (point - a).dot((b - a).cross(c - a)) < 0.0
    }
}

impl fmt::Display for WalkValidator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "walked {:.2} m each; {} ticks ended inside a solid (deepest {:.1} mm), {} fell through, {} steps over the limit",
            self.walked / self.walkers.len() as f64,
            self.ticks_inside,
            self.deepest * 1e3,
            self.walkers.iter().filter(|it| it.has_fallen).count(),
            self.high_steps,
        )?;
        let Some((walker, feet)) = self.first_fault else { return Ok(()) };
        write!(f, "; first, walker {walker} at {:.3?}", feet.to_array())
    }
}
