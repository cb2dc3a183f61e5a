//! Move notations and answer verification.

mod common;

use tileslide::{Board, Goal, Judge, Notation, Puzzle, Scrambler, Solver};

const BOARD: &str = "1 2 3 4 5 x 7 8 6";

#[test]
fn round_trips_every_notation() {
    for size in ["3x3", "5x2", "40x3"].map(common::parse_size) {
        let mut scrambler = Scrambler::new(Board::solved(size), 2);
        let solver = Solver::new().time_limit(std::time::Duration::ZERO);
        for board in (0..50).map(|_| scrambler.solvable()) {
            let solution = common::solve_board(&solver, &board, &Board::solved(size));
            for notation in [Notation::Blank, Notation::Tile, Notation::Number] {
                let text = notation.format(solution.moves(), &board);
                assert_eq!(notation.read(text.as_bytes(), &board).as_ref(), Ok(solution.moves()));
            }
        }
    }
    let board = Goal::First.board(common::parse_size("13x2")).unwrap();
    let moves = Notation::Blank.read(b"RRRRRR rrrrrr,d ll", &board).unwrap();
    assert_eq!(Notation::Tile.format(&moves, &board), "L12UR2");
    assert_eq!(Notation::Number.format(&moves, &board), "1 2 3 4 5 6 7 8 9 10 11 12 25 24 23");
}

#[test]
fn reports_cause_of_wrong_answer() {
    let get_verdict = |board: &str, notation, answer: &str| {
        let judge = Judge { notation, shortest: true, ..Judge::default() };
        judge
            .check(&Puzzle::new(board.parse().unwrap()), answer.as_bytes())
            .map_or_else(|error| error.to_string(), |()| "right".into())
    };
    let unsolvable = "2 1 3 4 5 6 7 8 x";
    let cases = [
        (BOARD, Notation::Blank, " D ", "right"),
        (BOARD, Notation::Tile, "U", "right"),
        (BOARD, Notation::Number, "6", "right"),
        (unsolvable, Notation::Blank, "Unsolvable", "right"),
        (
            BOARD,
            Notation::Blank,
            "U",
            "the moves end at 1 2 x 4 5 3 7 8 6, which is not the goal; with its directions inverted, as in tile notation, the answer reaches the goal",
        ),
        (
            BOARD,
            Notation::Tile,
            "D",
            "the moves end at 1 2 x 4 5 3 7 8 6, which is not the goal; with its directions inverted, as in blank notation, the answer reaches the goal",
        ),
        (BOARD, Notation::Blank, "l", "the moves end at 1 2 3 4 x 5 7 8 6, which is not the goal"),
        (BOARD, Notation::Blank, "dr", "move 2 takes the blank right off the board"),
        (BOARD, Notation::Blank, "udd", "the answer has 3 moves, but a solution of length 1 exists"),
        (BOARD, Notation::Blank, "d2", "move 2 takes the blank down off the board"),
        (BOARD, Notation::Blank, "dawn", "move 2 is `awn`, which is not a move in blank notation"),
        (BOARD, Notation::Tile, "U99999999999", "move 1 is `U99999999999`, which is not a move in tile notation"),
        (BOARD, Notation::Tile, "l233l233", "move 1 takes the blank right off the board"),
        (BOARD, Notation::Number, "6 1", "move 2 pushes tile 1, which is not next to the blank"),
        (BOARD, Notation::Blank, "unsolvable", "the answer is `unsolvable`, but the board can be solved"),
        (unsolvable, Notation::Blank, "", "the board is unsolvable, but the answer is not `unsolvable`"),
    ];
    for (board, notation, answer, expected) in cases {
        assert_eq!(get_verdict(board, notation, answer), expected);
    }
}

#[test]
fn reads_repeat_counts_and_words() {
    let board = Goal::First.board(common::parse_size("3x3")).unwrap();
    let texts =
        ["ddrr", "d2r2", "D2 R2", "['Down', 'Down', 'Right', 'Right']", "down -> down -> RIGHT2", "DownDownRightRight"];
    for text in texts {
        assert_eq!(Notation::Blank.read(text.as_bytes(), &board).unwrap().to_string(), "ddrr", "{text}");
        assert_eq!(Notation::Tile.read(text.as_bytes(), &board).unwrap().to_string(), "uull", "{text}");
    }
    assert_eq!(Notation::Number.read(b"[3, 6, 7, 8]", &board).unwrap().to_string(), "ddrr");
    for text in ["2d", "d 2", "d0", "dow", "lef t", "d-2"] {
        assert!(Notation::Blank.read(text.as_bytes(), &board).is_err(), "{text}");
    }
}

#[test]
fn keeps_the_labels_of_tiles_numbered_from_zero() {
    let board: Board = "-1 0 1/3 4 2/6 7 5".parse().unwrap();
    assert_eq!(board, "0 1 2/4 5 3/7 8 6".parse().unwrap());
    assert_eq!(board.to_string(), "-1 0 1/3 4 2/6 7 5");
    assert_eq!(board.grid().to_string(), ". 0 1\n3 4 2\n6 7 5\n");
    let moves = Notation::Number.read(b"0 1 2 5", &board).unwrap();
    assert_eq!((moves.to_string(), Notation::Number.format(&moves, &board)), ("rrdd".into(), "0 1 2 5".into()));
}
