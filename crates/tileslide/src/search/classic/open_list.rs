//! A*'s open list. Few values of f occur at once, so a stack for each is much faster than a heap. It also
//! breaks ties in favour of the newest node, which tends to be the closest to the goal.

use crate::search::MemoryUsage;

pub(super) struct OpenList<T> {
    /// Sorted by descending f.
    stacks: Vec<(u64, Vec<T>)>,
    len: usize,
    item_heap_bytes: usize,
}

impl<T> OpenList<T> {
    pub fn new(item_heap_bytes: usize) -> Self {
        Self { stacks: Vec::new(), len: 0, item_heap_bytes }
    }

    #[inline(always)]
    pub fn push(&mut self, f: u64, item: T) {
        // Without a weight, it is nearly always one of the last two stacks.
        let is_least = self.stacks.last().is_some_and(|(least, _)| *least == f);
        let likely_index = self.stacks.len().wrapping_sub(2 - usize::from(is_least));
        match self.stacks.get_mut(likely_index) {
            Some((other, stack)) if *other == f => stack.push(item),
            _ => self.find_or_insert_stack(f).push(item),
        }
        self.len += 1;
    }

    #[inline(never)]
    fn find_or_insert_stack(&mut self, f: u64) -> &mut Vec<T> {
        const INITIAL_CAPACITY: usize = 64;
        let index = self.stacks.partition_point(|(other, _)| *other > f);
        if self.stacks.get(index).is_none_or(|(other, _)| *other != f) {
            self.stacks.insert(index, (f, Vec::with_capacity(INITIAL_CAPACITY)));
        }
        &mut self.stacks[index].1
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        loop {
            if let Some(item) = self.stacks.last_mut()?.1.pop() {
                self.len -= 1;
                return Some(item);
            }
            self.stacks.pop();
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn memory_usage(&self) -> MemoryUsage {
        let stacks = self.stacks.iter().map(|(_, stack)| MemoryUsage::from_vec(stack, self.item_heap_bytes));
        stacks.fold(MemoryUsage::default(), |sum, stack| sum + stack)
    }
}
