//! Aligned tables for the terminal.

use std::ops::Range;

use comfy_table::{CellAlignment, Table, presets::NOTHING};

/// Formats a table with a trailing newline. `numeric_columns` are right-aligned.
pub fn format_columns<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    numeric_columns: Range<usize>,
) -> String {
    let mut table = Table::new();
    table.load_style(NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if numeric_columns.contains(&index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}
