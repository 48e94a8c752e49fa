//! A table with a list in each row, in two flat vectors.

use std::ops::Range;

/// Lists by row number, such as the users of each value.
pub struct Rows<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Rows<T> {
    /// Sorts pairs of a row and an item into `count` rows. Each row keeps its items in their order.
    pub fn new(count: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        for (row, _) in pairs.clone() {
            starts[row as usize + 2] += 1;
        }
        let mut sum = 0;
        for start in &mut starts {
            sum += *start;
            *start = sum;
        }
        let mut items = pairs.clone().next().map_or(Vec::new(), |(_, filler)| vec![filler; sum as usize]);
        for (row, item) in pairs {
            let next = &mut starts[row as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        Self { starts, items }
    }

    /// Where a row's items are among all, to index a parallel vector.
    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    /// The items of a row.
    #[inline]
    pub fn row(&self, row: usize) -> &[T] {
        &self.items[self.span(row)]
    }

    /// How many items all rows have.
    pub fn item_count(&self) -> usize {
        self.items.len()
    }
}
