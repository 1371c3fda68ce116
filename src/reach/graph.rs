//! The places that a search has reached, each with the move that led to it.

use bodyc_sim::{Mode, Vec3};
use foldhash::HashMap;

use super::abilities::Abilities;
use super::driver::Driver;
use super::moves::Move;

/// The width of a cell, in metres. Cells are centred on its multiples.
pub const CELL: f64 = 0.5;

/// The cells of a column are listed together, in bands of this height. The bands' odd offset keeps their borders
/// away from the round heights that floors have.
const BAND: f64 = 2.0;
const BAND_OFFSET: f64 = 0.87;

const NONE: u32 = u32::MAX;

/// What the search tells two states of a body apart by.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub position: Vec3,
    pub mode: Mode,
    /// Its health and breath, in quarters from 0 to 3.
    pub reserves: [u8; 2],
}

impl Place {
    pub fn of(driver: &Driver<'_>) -> Place {
        let Abilities { health, breath, .. } = *driver.abilities;
        let quarter = |left: f64, most: f64| if left >= most { 3 } else { (4.0 * left / most) as u8 };
        let now = &driver.now;
        Place {
            position: now.position,
            mode: now.mode,
            reserves: [quarter(now.health, health), quarter(now.breath, breath)],
        }
    }
}

pub struct Node {
    pub place: Place,
    /// The move that led here from `parent`.
    pub action: Move,
    parent: u32,
    next_in_cell: u32,
    /// Whether a move from here was blocked, given up or left the ground.
    pub is_border: bool,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// The latest node of each band of each column.
    cells: HashMap<[i32; 3], u32>,
}

pub fn snap(coordinate: f64) -> f64 {
    (coordinate / CELL).round() * CELL
}

fn key(position: Vec3) -> [i32; 3] {
    let band = ((position.y + BAND_OFFSET) / BAND).floor();
    [(position.x / CELL).round() as i32, band as i32, (position.z / CELL).round() as i32]
}

impl Graph {
    pub fn add(&mut self, place: Place, parent: Option<u32>, action: Move) -> u32 {
        let index = self.nodes.len() as u32;
        let next_in_cell = self.cells.insert(key(place.position), index).unwrap_or(NONE);
        self.nodes.push(Node {
            place,
            action,
            parent: parent.unwrap_or(NONE),
            next_in_cell,
            is_border: false,
        });
        index
    }

    /// Forgets all but the first `count` nodes.
    pub fn truncate(&mut self, count: usize) {
        for node in self.nodes.drain(count..).rev() {
            match node.next_in_cell {
                NONE => self.cells.remove(&key(node.place.position)),
                earlier => self.cells.insert(key(node.place.position), earlier),
            };
        }
    }

    /// The nodes in the cell of `position`, latest first.
    fn in_cell(&self, position: Vec3) -> impl Iterator<Item = (u32, &Place)> {
        let first = self.cells.get(&key(position)).copied();
        let next = |&index: &u32| Some(self.nodes[index as usize].next_in_cell).filter(|&next| next != NONE);
        std::iter::successors(first, next).map(|index| (index, &self.nodes[index as usize].place))
    }

    /// A node from `first` on that makes `place` needless: one in its cell and mode, with as much health and breath,
    /// and with no wall between them.
    pub fn find(&self, place: &Place, first: u32, driver: &Driver<'_>) -> Option<u32> {
        let is_alike = |other: &Place| {
            other.mode == place.mode
                && (other.position.y - place.position.y).abs() <= 0.55 * CELL
                && other.reserves[0] >= place.reserves[0]
                && other.reserves[1] >= place.reserves[1]
                && driver.sees(other.position, place.position)
        };
        let mut nodes = self.in_cell(place.position).take_while(|&(index, _)| index >= first);
        nodes.find(|(_, other)| is_alike(other)).map(|(index, _)| index)
    }

    /// The nodes in the cell of `position` and at about its height, in any mode and health.
    pub fn all_near(&self, position: Vec3) -> impl Iterator<Item = u32> {
        let nodes = self.in_cell(position);
        nodes
            .filter(move |(_, other)| (other.position.y - position.y).abs() <= 0.55 * CELL)
            .map(|(index, _)| index)
    }

    pub fn near(&self, position: Vec3) -> Option<u32> {
        self.all_near(position).next()
    }

    /// The nodes that lead to `node`, from the last one before `first` or else from the root, to `node` itself.
    pub fn path(&self, node: u32, first: u32) -> Vec<&Node> {
        let parent = |&index: &u32| {
            Some(self.nodes[index as usize].parent).filter(|&parent| parent != NONE && index >= first)
        };
        let mut path = Vec::from_iter(
            std::iter::successors(Some(node), parent).map(|index| &self.nodes[index as usize]),
        );
        path.reverse();
        path
    }
}
