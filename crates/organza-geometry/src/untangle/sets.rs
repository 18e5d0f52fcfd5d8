//! Disjoint sets of vertices.

/// Sets that can be joined. Each is known by its lowest member.
pub struct Sets(Vec<u32>);

impl Sets {
    pub fn new(members: usize) -> Self {
        Self((0..members as u32).collect())
    }

    pub fn of(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.of(a), self.of(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    pub fn join_all(&mut self, mut members: impl Iterator<Item = u32>) {
        if let Some(first) = members.next() {
            members.for_each(|member| self.join(first, member));
        }
    }

    /// Each member's set.
    pub fn labels(mut self) -> Vec<u32> {
        (0..self.0.len() as u32).map(|member| self.of(member)).collect()
    }
}
