//! A list of items for each vertex or node, in one array.

pub(super) struct Lists<T> {
    pub starts: Vec<u32>,
    pub items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    pub fn new(owners: usize, entries: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; owners + 1];
        entries.clone().for_each(|(owner, _)| starts[owner as usize + 1] += 1);
        (0..owners).for_each(|owner| starts[owner + 1] += starts[owner]);
        let mut items = vec![T::default(); starts[owners] as usize];
        let mut cursors = starts.clone();
        for (owner, item) in entries {
            items[cursors[owner as usize] as usize] = item;
            cursors[owner as usize] += 1;
        }
        Self { starts, items }
    }

    pub fn of(&self, owner: usize) -> &[T] {
        &self.items[self.starts[owner] as usize..self.starts[owner + 1] as usize]
    }
}
