//! The `number` notation on a board of labels. Where a label could name several moves, the move follows it in `tile`
//! notation: `A:L` or `A:U2`.

use std::iter;

use super::{MovesError, Notation, cell::split_tokens};
use crate::puzzle::{Board, Metric, Move, Moves};

/// The moves that push a tile labelled `label`, each as a direction and a number of steps.
fn list_pushes(board: &Board, metric: Metric, label: &[u8]) -> impl Iterator<Item = (Move, usize)> {
    let max_step_count = if metric == Metric::Mtm { usize::MAX } else { 1 };
    Move::ALL.into_iter().flat_map(move |step| {
        let cells = iter::successors(Some(board.blank()), move |&cell| board.size().neighbour(cell, step));
        let pushes = cells.enumerate().skip(1).take(max_step_count);
        pushes
            .filter(move |&(_, cell)| board.get_label(board.tiles()[cell]).as_bytes() == label)
            .map(move |(count, _)| (step, count))
    })
}

pub(super) fn write_labels(moves: &Moves, metric: Metric, mut board: Board, out: &mut Vec<u8>) {
    for (index, (step, step_count)) in moves.iter_moves(metric).enumerate() {
        // An illegal move has no tile to name, so the text ends before it.
        let Some(cell) = (0..step_count).try_fold(board.blank(), |cell, _| board.size().neighbour(cell, step)) else {
            break;
        };
        let (label, push) = (board.get_label(board.tiles()[cell]), iter::repeat_n(step, step_count));
        out.extend((index > 0).then_some(b' ').into_iter().chain(label.bytes()));
        if list_pushes(&board, metric, label.as_bytes()).nth(1).is_some() {
            out.push(b':');
            out.extend(Notation::Tile.format(&push.clone().collect(), &board).bytes());
        }
        board.apply_moves(push).expect("the cell is on the board");
    }
}

pub(super) fn read_labels(text: &[u8], metric: Metric, start: &Board) -> Result<Moves, MovesError> {
    let (mut board, mut moves) = (start.clone(), Moves::default());
    for (token, number) in split_tokens(text).zip(1..) {
        let (label, suffix) = token.split_at(token.iter().position(|&byte| byte == b':').unwrap_or(token.len()));
        let named_push = suffix.get(1..).map(|text| Notation::Tile.read(text, &board));
        let pushes =
            list_pushes(&board, metric, label).map(|(step, count)| iter::repeat_n(step, count).collect::<Moves>());
        let pushes: Vec<_> =
            pushes.filter(|push| named_push.as_ref().is_none_or(|named| named.as_ref() == Ok(push))).collect();
        let [push] = &pushes[..] else {
            let label = String::from_utf8_lossy(token).chars().take(40).collect();
            return Err(MovesError::Label { number, label, tile_count: pushes.len() });
        };
        board.apply_moves(push.iter()).expect("the tile is on the board");
        moves.append(push);
    }
    Ok(moves)
}
