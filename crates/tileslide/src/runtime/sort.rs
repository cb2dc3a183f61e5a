/// A stable sort. All its uses share one compiled sorting routine, where each `sort_by_key` adds about 15 KB to a page's
/// download.
pub(crate) fn sort_by_rank<T>(items: &mut [T], get_rank: impl FnMut(&T) -> [usize; 3]) {
    items.sort_by_cached_key(get_rank);
}
