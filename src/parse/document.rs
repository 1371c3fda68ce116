//! A TOML document, and TOML's rules about what may be defined where.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::source::Span;

pub type NodeId = u32;

pub const ROOT: NodeId = 0;
const END: NodeId = 0;
/// A table's first children are searched one by one, and only the rest are indexed.
const SEARCHED: usize = 16;

#[derive(Debug)]
pub struct Document<'t> {
    nodes: Vec<Node<'t>>,
    /// Tables and their children, hashed by the table and the child's key.
    index: HashTable<(NodeId, NodeId)>,
    hasher: RandomState,
}

#[derive(Clone, Debug, Default)]
pub struct RawKey<'t> {
    pub text: Cow<'t, str>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Node<'t> {
    /// Empty for a list's item.
    pub key: RawKey<'t>,
    pub span: Span,
    pub raw: Raw<'t>,
    /// Whether a syntax error cost this table, or one inside it, some of its lines.
    pub is_broken: bool,
    next: NodeId,
}

#[derive(Debug)]
pub enum Raw<'t> {
    Bool(bool),
    Number(f64),
    Text(Cow<'t, str>),
    /// A string with a backslash that starts no escape. It is a fault anywhere but in a path.
    BadEscape,
    Date,
    List(Children, Made),
    Table(Children, Made),
}

/// How a table or list came to be, which decides what may add to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Made {
    /// As `a` in `[a.b]`.
    OnTheWay,
    Header,
    Dotted,
    Inline,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Children {
    first: NodeId,
    last: NodeId,
    pub count: u32,
}

/// The key at `depth` in a path could not be added, because of what is there already.
#[derive(Debug)]
pub struct Clash {
    pub depth: usize,
    pub existing: NodeId,
}

impl<'t> Node<'t> {
    pub fn is_table(&self) -> bool {
        matches!(self.raw, Raw::Table(..))
    }

    pub fn child_count(&self) -> usize {
        self.children().count as usize
    }

    fn children(&self) -> Children {
        match self.raw {
            Raw::List(children, _) | Raw::Table(children, _) => children,
            _ => Children::default(),
        }
    }
}

impl<'t> Document<'t> {
    pub fn new(text_length: usize) -> Document<'t> {
        let nodes = Vec::with_capacity((text_length / 10).min(1 << 16) + 1);
        let mut document = Document { nodes, index: HashTable::new(), hasher: RandomState::default() };
        document.create(Span::default(), Raw::Table(Children::default(), Made::Header));
        document
    }

    pub fn node(&self, id: NodeId) -> &Node<'t> {
        &self.nodes[id as usize]
    }

    pub fn node_mut(&mut self, id: NodeId) -> &mut Node<'t> {
        &mut self.nodes[id as usize]
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// In the order in which they were written.
    pub fn children<'d>(
        &'d self,
        node: &Node<'t>,
    ) -> impl Iterator<Item = &'d Node<'t>> + Clone + use<'d, 't> {
        self.child_ids(node).map(|id| self.node(id))
    }

    fn child_ids<'d>(&'d self, node: &Node<'t>) -> impl Iterator<Item = NodeId> + Clone + use<'d, 't> {
        let link = |id: NodeId| (id != END).then_some(id);
        std::iter::successors(link(node.children().first), move |&id| link(self.node(id).next))
    }

    /// A node that belongs to nothing yet.
    pub fn create(&mut self, span: Span, raw: Raw<'t>) -> NodeId {
        self.nodes.push(Node { key: RawKey::default(), span, raw, is_broken: false, next: END });
        self.nodes.len() as NodeId - 1
    }

    pub fn push(&mut self, parent: NodeId, child: NodeId) {
        if let Raw::List(children, _) | Raw::Table(children, _) = &mut self.node_mut(parent).raw {
            let previous = std::mem::replace(&mut children.last, child);
            children.count += 1;
            match previous {
                END => children.first = child,
                _ => self.node_mut(previous).next = child,
            }
        }
    }

    /// Applies `a.b.c = value` inside `table`.
    pub fn assign(&mut self, mut table: NodeId, path: &[RawKey<'t>], value: NodeId) -> Result<(), Clash> {
        for (depth, key) in path.iter().enumerate() {
            let is_last = depth + 1 == path.len();
            table = match self.find(table, key) {
                None if is_last => self.attach(table, key, value),
                None => self.attach_table(table, key, key.span, Made::Dotted),
                Some(existing) => match self.node(existing).raw {
                    Raw::Table(_, Made::Dotted) if !is_last => existing,
                    _ => return Err(Clash { depth, existing }),
                },
            };
        }
        Ok(())
    }

    /// Applies `[a.b.c]` or `[[a.b.c]]`, and fills `tables` with the table for each key.
    pub fn open(
        &mut self,
        path: &[RawKey<'t>],
        header: Span,
        is_list: bool,
        tables: &mut Vec<NodeId>,
    ) -> Result<(), Clash> {
        for (depth, key) in path.iter().enumerate() {
            let (parent, is_last) = (tables.last().copied().unwrap_or(ROOT), depth + 1 == path.len());
            let table = match self.find(parent, key) {
                None if !is_last => self.attach_table(parent, key, key.span, Made::OnTheWay),
                None if !is_list => self.attach_table(parent, key, header, Made::Header),
                None => {
                    let list = self.create(header, Raw::List(Children::default(), Made::Header));
                    self.attach(parent, key, list);
                    self.push_table(list, header)
                }
                Some(existing) => match (&self.node(existing).raw, is_last) {
                    (Raw::Table(_, Made::OnTheWay | Made::Header | Made::Dotted), false) => existing,
                    (Raw::List(items, Made::Header), false) => items.last,
                    (Raw::List(_, Made::Header), true) if is_list => self.push_table(existing, header),
                    (&Raw::Table(children, Made::OnTheWay), true) if !is_list => {
                        let node = self.node_mut(existing);
                        (node.key.span, node.span, node.raw) =
                            (key.span, header, Raw::Table(children, Made::Header));
                        existing
                    }
                    _ => return Err(Clash { depth, existing }),
                },
            };
            tables.push(table);
        }
        Ok(())
    }

    fn find(&self, table: NodeId, key: &RawKey<'t>) -> Option<NodeId> {
        let node = self.node(table);
        let early = self.child_ids(node).take(SEARCHED).find(|&id| self.node(id).key.text == key.text);
        if early.is_some() || node.child_count() <= SEARCHED {
            return early;
        }
        let is_wanted = |&(owner, child): &_| owner == table && self.node(child).key.text == key.text;
        self.index.find(self.hasher.hash_one((table, &key.text)), is_wanted).map(|&(_, child)| child)
    }

    fn attach(&mut self, table: NodeId, key: &RawKey<'t>, child: NodeId) -> NodeId {
        self.node_mut(child).key = key.clone();
        if self.node(table).child_count() >= SEARCHED {
            let hash = |&(table, child): &(NodeId, NodeId)| {
                self.hasher.hash_one((table, &self.nodes[child as usize].key.text))
            };
            self.index.insert_unique(hash(&(table, child)), (table, child), hash);
        }
        self.push(table, child);
        child
    }

    fn attach_table(&mut self, parent: NodeId, key: &RawKey<'t>, span: Span, made: Made) -> NodeId {
        let table = self.create(span, Raw::Table(Children::default(), made));
        self.attach(parent, key, table)
    }

    fn push_table(&mut self, list: NodeId, header: Span) -> NodeId {
        let table = self.create(header, Raw::Table(Children::default(), Made::Header));
        self.push(list, table);
        table
    }
}
