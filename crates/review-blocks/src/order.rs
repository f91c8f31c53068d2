//! Which blocks kept their order.

/// For items in their base order, each given as its distinct position in the head: whether it is on
/// the longest run that kept its order. The others moved.
///
/// Where runs tie, this gives what the folio format's walk of an LCS table gives: of two neighbours
/// that swap, the first is the one that moved. It needs no table, and takes O(n log n).
pub(crate) fn kept_in_order(positions: &[usize]) -> Vec<bool> {
    // `levels[n]` holds, from the last to the first, the items that start a run of exactly n + 1.
    let mut levels: Vec<Vec<usize>> = Vec::new();
    for (item, &position) in positions.iter().enumerate().rev() {
        let level = levels.partition_point(|level| {
            level.last().is_some_and(|&first| positions[first] > position)
        });
        match levels.get_mut(level) {
            Some(level) => level.push(item),
            None => levels.push(vec![item]),
        }
    }

    // Of a level's items that can still follow, the walk skips all but the last.
    let mut kept = vec![false; positions.len()];
    let mut next_position = 0;
    for level in levels.iter().rev() {
        if let Some(&item) = level.iter().find(|&&item| positions[item] >= next_position) {
            kept[item] = true;
            next_position = positions[item] + 1;
        }
    }
    kept
}

/// For the same items: whether each is now on the other side of any other.
pub(crate) fn out_of_order(positions: &[usize]) -> Vec<bool> {
    let (mut out, mut highest, mut lowest) = (vec![false; positions.len()], 0, usize::MAX);
    for (item, &position) in positions.iter().enumerate() {
        out[item] = position < highest;
        highest = highest.max(position);
    }
    for (item, &position) in positions.iter().enumerate().rev() {
        out[item] |= position > lowest;
        lowest = lowest.min(position);
    }
    out
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The format's definition, word for word.
    fn by_table(positions: &[usize]) -> Vec<bool> {
        let count = positions.len();
        let mut longest = vec![vec![0; count + 1]; count + 1];
        for i in (0..count).rev() {
            for j in (0..count).rev() {
                let without = longest[i + 1][j].max(longest[i][j + 1]);
                longest[i][j] = if positions[i] == j { longest[i + 1][j + 1] + 1 } else { without };
            }
        }
        let (mut kept, mut i, mut j) = (vec![false; count], 0, 0);
        while i < count && j < count {
            if positions[i] == j {
                (kept[i], i, j) = (true, i + 1, j + 1);
            } else if longest[i + 1][j] >= longest[i][j + 1] {
                i += 1;
            } else {
                j += 1;
            }
        }
        kept
    }

    proptest! {
        #![proptest_config(review_testkit::seeded(512))]

        #[test]
        fn agrees_with_the_table(positions in (0..12usize).prop_flat_map(|n| Just(Vec::from_iter(0..n)).prop_shuffle())) {
            prop_assert_eq!(kept_in_order(&positions), by_table(&positions));
        }
    }
}
