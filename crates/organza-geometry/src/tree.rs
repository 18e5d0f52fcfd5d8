//! Bounding volume hierarchies.

use glam::DVec3;

/// A shape that bounds others.
pub trait Volume: Copy {
    fn union(&self, other: &Self) -> Self;
    /// False only if nothing in one can touch anything in the other.
    fn overlaps(&self, other: &Self) -> bool;
    fn center(&self) -> DVec3;
}

/// An axis-aligned box, its surface included.
#[derive(Clone, Copy, Debug)]
pub struct Aabb {
    low: DVec3,
    high: DVec3,
}

impl Aabb {
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };
        points.into_iter().fold(empty, |bounds, point| bounds.union(&Self { low: point, high: point }))
    }

    /// One bit for each of the six sides on which `other` lies wholly beyond this box.
    fn sides_clear_of(&self, other: &Self) -> u32 {
        self.high.cmplt(other.low).bitmask() | other.high.cmplt(self.low).bitmask() << 3
    }
}

impl Volume for Aabb {
    fn union(&self, other: &Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.sides_clear_of(other) == 0
    }

    fn center(&self) -> DVec3 {
        self.low.midpoint(self.high)
    }
}

/// A box whose sides move linearly from `start` to `end`.
///
/// Unlike one box around the whole motion, it keeps apart things that travel together, however fast.
#[derive(Clone, Copy, Debug)]
pub struct MovingAabb {
    pub start: Aabb,
    pub end: Aabb,
}

impl Volume for MovingAabb {
    fn union(&self, other: &Self) -> Self {
        Self { start: self.start.union(&other.start), end: self.end.union(&other.end) }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.start.sides_clear_of(&other.start) & self.end.sides_clear_of(&other.end) == 0
    }

    fn center(&self) -> DVec3 {
        self.start.center().midpoint(self.end.center())
    }
}

/// A balanced binary tree with one item in each leaf. Items are known by their place in the list it was built from.
pub struct Tree<V> {
    /// In depth-first order, so a branch's first child follows it.
    nodes: Vec<Node<V>>,
}

struct Node<V> {
    volume: V,
    content: Content,
}

#[derive(Clone, Copy)]
enum Content {
    Item(u32),
    Branch { second_child: u32 },
}

impl<V: Volume> Tree<V> {
    pub fn new(volumes: &[V]) -> Self {
        let mut items: Vec<_> = volumes.iter().map(V::center).zip(0..).collect();
        let mut tree = Self { nodes: Vec::with_capacity(2 * items.len()) };
        if !items.is_empty() {
            tree.grow(volumes, &mut items);
        }
        tree
    }

    /// Adds the subtree of `items`, split at their median along their longest extent, and returns its volume.
    fn grow(&mut self, volumes: &[V], items: &mut [(DVec3, u32)]) -> V {
        let (node, item) = (self.nodes.len(), items[0].1);
        self.nodes.push(Node { volume: volumes[item as usize], content: Content::Item(item) });
        if items.len() > 1 {
            let centers = Aabb::around(items.iter().map(|item| item.0));
            let (axis, middle) = ((centers.high - centers.low).max_position(), items.len() / 2);
            items.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            let first = self.grow(volumes, &mut items[..middle]);
            let content = Content::Branch { second_child: self.nodes.len() as u32 };
            let second = self.grow(volumes, &mut items[middle..]);
            self.nodes[node] = Node { volume: first.union(&second), content };
        }
        self.nodes[node].volume
    }

    /// Visits each pair of an item of this tree and one of `other` whose volumes overlap.
    pub fn pairs_with(&self, other: &Self, mut visit: impl FnMut(usize, usize)) {
        if !self.nodes.is_empty() && !other.nodes.is_empty() {
            self.descend(0, other, 0, &mut visit);
        }
    }

    /// Visits once each pair of this tree's items whose volumes overlap.
    pub fn pairs_within(&self, mut visit: impl FnMut(usize, usize)) {
        for (index, node) in self.nodes.iter().enumerate() {
            if let Content::Branch { second_child } = node.content {
                self.descend(index + 1, self, second_child as usize, &mut visit);
            }
        }
    }

    #[inline]
    fn descend(&self, ours: usize, other: &Self, theirs: usize, visit: &mut impl FnMut(usize, usize)) {
        if self.nodes[ours].volume.overlaps(&other.nodes[theirs].volume) {
            self.open(ours, other, theirs, visit);
        }
    }

    fn open(&self, ours: usize, other: &Self, theirs: usize, visit: &mut impl FnMut(usize, usize)) {
        use Content::{Branch, Item};
        match (self.nodes[ours].content, other.nodes[theirs].content) {
            (Item(a), Item(b)) => visit(a as usize, b as usize),
            (Item(_), Branch { second_child }) => {
                self.descend(ours, other, theirs + 1, visit);
                self.descend(ours, other, second_child as usize, visit);
            }
            (Branch { second_child }, Item(_)) => {
                self.descend(ours + 1, other, theirs, visit);
                self.descend(second_child as usize, other, theirs, visit);
            }
            (Branch { second_child: our_second }, Branch { second_child: their_second }) => {
                for child in [ours + 1, our_second as usize] {
                    self.descend(child, other, theirs + 1, visit);
                    self.descend(child, other, their_second as usize, visit);
                }
            }
        }
    }
}
