//! Every legal move sequence round-trips through its notation, and no input makes `Judge` panic.
#![no_main]

use tileslide::{Board, Goal, Judge, Notation, Reader, Solver};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    for line in ["1 2 3 4 x 6 7 5 8", "1 2 3 4 5 6 7 8 9 10 11 12/0 13 14 15 16 17 18 19 20 21 22 23"] {
        let board: Board = line.parse().unwrap();
        for notation in [Notation::Blank, Notation::Tile, Notation::Number] {
            if let Ok(moves) = notation.read(text, &board)
                && board.clone().apply_moves(moves.iter()).is_ok()
            {
                assert_eq!(notation.read(notation.format(&moves, &board).as_bytes(), &board), Ok(moves));
            }
        }
    }
    let judge = Judge { solver: Solver::new().threads(1), ..Judge::default() };
    let summary = judge.check_stream(Reader::new(&b"1 2 0 3\n1 2 3 0\n2 1 3 0\n"[..]), &Goal::Last, text, |_| ());
    assert!(summary.right <= 3 && summary.right + summary.wrong + summary.invalid >= 3);
});
