//! Layouts for a goal of classes: which of its classes are merged, so that a PDB has at most some number of states.
//!
//! A layout takes a prefix of the classes in some order, partitions it into groups of nearly equal size, and merges the
//! rest. Of those that fit, the one with the most states is taken to be the strongest.

use super::index::{ClassShape, MAX_CLASSES};
use crate::{
    puzzle::{BLANK_CLASS, Class, ClassGoal},
    runtime::sort_by_rank,
};

/// For each class of a goal, the merged class. The blank stays alone.
pub(super) type ClassMap = Vec<Class>;

/// The most states of a PDB, and the most PDBs, in each tier.
const TIERS: [(f64, usize); 7] = [(1e4, 2), (1.2e5, 4), (6e5, 4), (3e6, 4), (16e6, 4), (7e7, 3), (27e7, 2)];

/// The layouts of each tier, weakest tier first. `set_count` is the number of states for each sequence.
#[cold]
pub(super) fn select_tiers(goal: &ClassGoal, set_count: usize) -> Vec<Vec<ClassMap>> {
    let count_states = |map: &ClassMap| {
        let shape = ClassShape::from_goal(&merge_classes(goal, map)).filter(|shape| shape.has_small_index());
        shape.map_or(f64::INFINITY, |shape| shape.count_sequences() as f64 * set_count as f64)
    };
    let list_candidates = |order: Vec<Class>| list_layouts(goal, &order).map(|map| (count_states(&map), map)).collect();
    let candidates: Vec<Vec<_>> = list_orders(goal).into_iter().map(list_candidates).collect();
    let identity: ClassMap = (0..goal.class_sizes.len() as Class).collect();
    let mut tiers = Vec::new();
    for (max_states, max_layout_count) in TIERS {
        if count_states(&identity) <= max_states {
            tiers.push(vec![identity]);
            break;
        }
        let mut layouts = Vec::new();
        for candidates in &candidates {
            let fitting = candidates.iter().filter(|(state_count, _)| *state_count <= max_states);
            let best = fitting.min_by(|a, b| b.0.total_cmp(&a.0));
            layouts.extend(best.filter(|best| !layouts.contains(best)));
        }
        // A far smaller PDB than the others prunes few nodes that they do not.
        let max_count = layouts.iter().map(|layout| layout.0).fold(0.0, f64::max);
        layouts.retain(|layout| 4.0 * layout.0 >= max_count);
        tiers.push(layouts.into_iter().take(max_layout_count).map(|(_, map)| map.clone()).collect());
    }
    tiers.dedup();
    tiers
}

pub(super) fn merge_classes(goal: &ClassGoal, map: &[Class]) -> ClassGoal {
    let mut class_sizes = vec![0; map.iter().max().map_or(0, |&class| usize::from(class) + 1)];
    map.iter().zip(&goal.class_sizes).for_each(|(&class, size)| class_sizes[usize::from(class)] += size);
    let cells = goal.cells.iter().map(|class| class.map(|class| map[usize::from(class)])).collect();
    ClassGoal { size: goal.size, cells, class_sizes }
}

/// Orders of the classes that have goal cells. Layouts of different orders complement each other.
fn list_orders(goal: &ClassGoal) -> Vec<Vec<Class>> {
    let class_cells = goal.list_class_cells();
    let get_cells = |class: Class| &class_cells[usize::from(class)];
    let by_rows: Vec<Class> = (1..class_cells.len() as Class).filter(|&class| !get_cells(class).is_empty()).collect();
    let mut by_columns = by_rows.clone();
    sort_by_rank(&mut by_columns, |&class| [goal.size.to_coordinates(get_cells(class)[0]).1, 0, 0]);
    let reverse = |order: &[Class]| order.iter().rev().copied().collect();
    let rotate = |order: &[Class], count: usize| [&order[count..], &order[..count]].concat();
    let interleaved = by_rows.iter().step_by(2).chain(by_rows.iter().skip(1).step_by(2)).copied().collect::<Vec<_>>();
    let len = by_rows.len();
    let others =
        [reverse(&by_rows), reverse(&by_columns), rotate(&by_rows, len.div_ceil(4)), rotate(&by_columns, len / 2)];
    [by_rows, by_columns].into_iter().chain(others).chain([reverse(&interleaved), interleaved]).collect()
}

/// Merged classes are numbered by their first class, so that equal layouts have equal maps.
fn list_layouts(goal: &ClassGoal, order: &[Class]) -> impl Iterator<Item = ClassMap> {
    let get_size = |class: &Class| goal.class_sizes[usize::from(*class)];
    let shapes = (0..=order.len()).flat_map(|len| (len.min(1)..=len.min(MAX_CLASSES)).map(move |count| (len, count)));
    shapes.map(move |(prefix_len, group_count)| {
        let (prefix, mut groups) = (&order[..prefix_len], vec![group_count; goal.class_sizes.len()]);
        let (tile_count, mut position) = (prefix.iter().map(get_size).sum::<usize>(), 0);
        for class in prefix {
            groups[usize::from(*class)] = group_count * (2 * position + get_size(class)) / (2 * tile_count);
            position += get_size(class);
        }
        let (mut numbers, mut class_count) = ([None; MAX_CLASSES + 1], 0);
        let number_group = |&group: &usize| {
            *numbers[group].get_or_insert_with(|| {
                class_count += 1;
                class_count
            })
        };
        std::iter::once(BLANK_CLASS).chain(groups[1..].iter().map(number_group)).collect()
    })
}
