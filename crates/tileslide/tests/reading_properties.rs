//! Seeded property tests of the reader, over sizes, layouts, encodings and read boundaries.

mod common;

use std::io::{self, Read};

use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};
use tileslide::{Answer, Board, Format, Goal, Notation, Reader, RecordError, Scrambler, Size, Solver, Style};

struct Random(Xoshiro256PlusPlus);

impl Random {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn sample_index(&mut self, bound: usize) -> usize {
        self.0.next_u64() as usize % bound
    }

    fn choose<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.sample_index(items.len())]
    }

    /// Samples a uniform board or one near a goal; the first rows of the latter often form a valid board too.
    fn sample_board(&mut self, size: Size) -> Board {
        let goal = [Goal::Last, Goal::First, Goal::First][self.sample_index(3)].board(size).unwrap();
        let mut scrambler = Scrambler::new(goal.clone(), self.0.next_u64());
        if self.sample_index(3) == 0 { scrambler.any() } else { scrambler.walk(goal, self.sample_index(12)) }
    }
}

/// The text around a board, between its rows and between its cells, and its blank.
#[derive(Clone, Copy, Debug)]
struct Layout {
    prefix: &'static str,
    cell_separator: &'static str,
    row_separator: &'static str,
    suffix: &'static str,
    blank: &'static str,
}

const fn create_layout([prefix, cell_separator, row_separator, suffix, blank]: [&'static str; 5]) -> Layout {
    Layout { prefix, cell_separator, row_separator, suffix, blank }
}

const GRID: Layout = create_layout(["", " ", "\n", "\n", "0"]);
const LAYOUTS: [Layout; 18] = [
    GRID,
    create_layout(["", " ", "\n", "\n\n", "x"]),
    create_layout(["", " ", "\n\n", "\n\n", "_"]),
    create_layout(["", " ", "\n", "\n---\n", "-"]),
    create_layout(["", " ", "/", "\n", "0"]),
    create_layout(["", ",", "\n", "\n", ""]),
    create_layout(["", "\t", "\n", "\n", "-1"]),
    create_layout(["\"", "\";\"", "\"\n\"", "\"\n", "#"]),
    create_layout(["Case 1:\n", " ", " # row\n", "\n", "b"]),
    create_layout(["[[", ", ", "], [", "]]\n", "None"]),
    create_layout(["board = [[", ", ", "],\n         [", "]]\n", "0"]),
    create_layout(["int[][] tiles = {{", ", ", "},\n {", "}};\n", "0"]),
    create_layout(["A = [", " ", "; ", "];\n", "0"]),
    create_layout(["[\n  [\n    ", ",\n    ", "\n  ],\n  [\n    ", "\n  ]\n]\n", "null"]),
    create_layout(["{\"board\": [[", ",", "],[", "]]}\n", "0"]),
    create_layout(["+---+\n| ", " | ", " |\n+---+\n| ", " |\n+---+\n", " "]),
    create_layout(["\\begin{matrix}\n", " & ", " \\\\\n", "\n\\end{matrix}\n", "\\square"]),
    create_layout(["", ".0 ", ".0\n", ".0\n", "0"]),
];

impl Layout {
    fn get_tokens(self, board: &Board) -> Vec<String> {
        board.tiles().iter().map(|&tile| if tile == 0 { self.blank.into() } else { tile.to_string() }).collect()
    }

    fn format_tokens(self, tokens: &[String], width: usize) -> String {
        let rows: Vec<_> = tokens.chunks(width).map(|row| row.join(self.cell_separator)).collect();
        [self.prefix, &rows.join(self.row_separator), self.suffix].concat()
    }

    fn format_board(self, board: &Board) -> String {
        self.format_tokens(&self.get_tokens(board), board.size().width())
    }
}

const ENCODINGS: [fn(&str) -> Vec<u8>; 6] = [
    |text| text.into(),
    |text| text.trim_end().into(),
    |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
    |text| text.replace('\n', "\r").into(),
    |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
];

fn list_sizes(max_side: usize) -> impl Iterator<Item = Size> {
    (2..=max_side).flat_map(move |width| (2..=max_side).map(move |height| Size::new(width, height).unwrap()))
}

/// Returns reads of random lengths up to a maximum, as a pipe may.
struct ShortReads<'a> {
    bytes: &'a [u8],
    max_length: usize,
    random: Random,
}

impl Read for ShortReads<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(1 + self.random.sample_index(self.max_length));
        self.bytes.read(&mut buffer[..length])
    }
}

#[test]
fn round_trips_every_size_layout_and_encoding() {
    let mut random = Random::new(1);
    for size in list_sizes(16) {
        for layout in LAYOUTS {
            let boards: Vec<_> = (0..4).map(|_| random.sample_board(size)).collect();
            let text: String = boards.iter().map(|board| layout.format_board(board)).collect();
            for encode in ENCODINGS {
                assert_eq!(
                    Reader::new(&encode(&text)[..]).collect::<Result<Vec<_>, _>>().as_ref(),
                    Ok(&boards),
                    "\n{text}"
                );
            }
        }
    }
}

#[test]
fn round_trips_largest_sizes() {
    let mut random = Random::new(2);
    for size in ["256x2", "2x256", "3x256", "256x256"].map(common::parse_size) {
        let boards: Vec<_> =
            (0..if size.cells() > 1000 { 4 } else { 100 }).map(|_| random.sample_board(size)).collect();
        for layout in [GRID, LAYOUTS[4], LAYOUTS[10]] {
            let text: String = boards.iter().map(|board| layout.format_board(board)).collect();
            assert!(Reader::from(&*text).map(Result::unwrap).eq(boards.iter().cloned()), "{size} {layout:?}");
        }
    }
}

#[test]
fn invalidates_only_board_with_corrupt_cell() {
    let (mut random, mut failures) = (Random::new(3), Vec::new());
    for size in list_sizes(9).flat_map(|size| std::iter::repeat_n(size, 20 + 60_000 / size.cells().pow(2))) {
        for (layout, has_size) in [(LAYOUTS[1], false), (GRID, true), (LAYOUTS[4], false), (LAYOUTS[10], false)] {
            let boards: Vec<_> = (0..3).map(|_| random.sample_board(size)).collect();
            let mut tokens: Vec<_> = boards.iter().map(|board| layout.get_tokens(board)).collect();
            let board_index = random.sample_index(boards.len());
            // Any single token can replace the blank, so only tiles are corrupted.
            let cell = (boards[board_index].blank() + 1 + random.sample_index(size.cells() - 1)) % size.cells();
            let tile = usize::from(boards[board_index].tiles()[cell]);
            let other_tile = (tile + 1 + random.sample_index(size.cells() + 4)).to_string();
            let repeated_tile = (tile % (size.cells() - 1) + 1).to_string();
            let typos = [&other_tile, &repeated_tile, "0", "555", "l", "oops", "#N/A", "-3", "1.5", "", "1 1"];
            let typo = random.choose(&typos);
            // With a cell missing, the first row of a narrow grid is a valid header.
            if typo.is_empty() && (size.width() == 2 || (size.width() == 3 && has_size)) && cell < size.width() {
                continue;
            }
            tokens[board_index][cell] = typo.into();
            let text: String = tokens.iter().map(|tokens| layout.format_tokens(tokens, size.width())).collect();
            let results: Vec<_> = Reader::from(&*text).size(has_size.then_some(size)).map(Result::ok).collect();
            let expected: Vec<_> = (0..3).map(|index| (index != board_index).then(|| boards[index].clone())).collect();
            failures.extend((results != expected).then(|| format!("{size} (given: {has_size}): {text:?}")));
        }
    }
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n"));
}

/// Boards in random layouts, with some bytes replaced.
fn generate_noisy_text(random: &mut Random, board_count: usize) -> Vec<u8> {
    let sizes = ["2x2", "3x3", "3x3", "3x2", "2x3", "4x4", "9x2", "6x3"].map(common::parse_size);
    let mut text = Vec::new();
    for _ in 0..board_count {
        let size = random.choose(&sizes);
        text.extend(random.choose(&["", "", "", "", "Goal:\n", "3\n", "3x3\n", "Title\n", "# 1\n"]).bytes());
        text.extend(random.choose(&LAYOUTS).format_board(&random.sample_board(size)).bytes());
    }
    for _ in 0..board_count / 2 {
        let index = random.sample_index(text.len());
        text[index] = random.choose(b"x9 4.:/\n\r#,[]{}\"");
    }
    text
}

#[test]
fn yields_same_records_for_every_read_boundary() {
    let mut random = Random::new(4);
    let read_puzzles = |source: &mut dyn Read| Reader::new(source).puzzles(&Goal::Last).collect::<Vec<_>>();
    for encode in ENCODINGS.into_iter().cycle().take(60) {
        let bytes = encode(&String::from_utf8(generate_noisy_text(&mut random, 4)).unwrap());
        let expected = read_puzzles(&mut &bytes[..]);
        for (head, tail) in (0..bytes.len()).map(|index| bytes.split_at(index)) {
            assert_eq!(read_puzzles(&mut head.chain(tail)), expected);
        }
        let bytes = encode(&String::from_utf8(generate_noisy_text(&mut random, 60)).unwrap());
        let expected = read_puzzles(&mut &bytes[..]);
        for max_length in [1, 7, 100, 1000] {
            let mut source = ShortReads { bytes: &bytes, max_length, random: Random::new(random.0.next_u64()) };
            assert_eq!(read_puzzles(&mut source), expected);
        }
    }
}

/// `solve_stream` takes the fast path, and `Reader::puzzles` never does.
#[test]
fn fast_path_matches_parser() {
    // `@` is a tile, `?` a tile that is omitted if it is the blank, and `~` 0 to 2 spaces.
    let template_sets: [&[(&str, &str)]; 16] = [
        &[("3x3", "@ @ @ @ @ @ @ @ @\n")],
        &[("3x3", "@@@@@@@@@\r\n")],
        &[("3x3", "[[@, @, @], [@, @, @], [@, @, @]] #~12\n\n")],
        &[("3x3", "0@ 0@ 0@ 0@ 0@ 0@ 0@ 0@ 0@\n")],
        &[("3x2", "@ @ @/@ @ @\n")],
        &[("3x3", "?,?,?,?,?,?,?,?,?~\r\n")],
        &[("3x3", "#~a\n@ @ @\n@ @ @\n@ @ @\n")],
        &[("3x3", "@@@\n@@@\n@@@\n")],
        &[("3x3", ",?,?,?,\n,?,?,?,\n,?,?,?,\n\n")],
        &[("2x2", "?;?\n?;?\n")],
        &[("2x2", "@ @ @ @\n")],
        &[("2x3", "@ @\n@ @\n@ @\n")],
        &[("4x2", "?\t?\t?\t?\n?\t?\t?\t?\n")],
        &[("2x4", "@.0e+00 @.0e+00\n@. @.\n@ @\n@ @~\n")],
        &[("4x2", "@ @ @ @/@ @ @ @\n")],
        &[("3x3", "@@@@@@@@@\n"), ("2x2", "@ @ @ @\n"), ("4x2", "@ @ @ @/@ @ @ @\n"), ("2x3", "[[@,@],[@,@],[@,@]]\n")],
    ];
    let (mut random, solver) = (Random::new(5), Solver::new().threads(3));
    for (templates, is_paired) in template_sets.iter().flat_map(|templates| [(templates, false), (templates, true)]) {
        let mut text = Vec::new();
        for board_index in 0..9000 {
            let (size, template) = templates[board_index / 2 % templates.len()];
            let board = Scrambler::new(Board::solved(common::parse_size(size)), random.0.next_u64()).any();
            let (mut tiles, start) = (board.tiles().iter().map(|&tile| b'0' + tile as u8), text.len());
            for byte in template.bytes() {
                match byte {
                    b'@' | b'?' => text.extend(tiles.next().filter(|&tile| (byte, tile) != (b'?', b'0'))),
                    b'~' => text.extend(&b"  "[..board_index % 3]),
                    _ => text.push(byte),
                }
            }
            if board_index % 211 == 210 {
                let index = start + random.sample_index(text.len() - start);
                text[index] = random.choose(b"x9 4.:/\n\r#,");
            }
        }
        let notation = random.choose(&[Notation::Blank, Notation::Blank, Notation::Number]);
        let (mut expected, mut expected_errors) = (String::new(), Vec::new());
        for puzzle in Reader::new(&text[..]).pairs(is_paired).puzzles(&Goal::Snail) {
            match puzzle.map(|puzzle| (solver.solve(&puzzle).unwrap(), puzzle)) {
                Ok((Answer::Solved(solution), puzzle)) => {
                    expected += &notation.format(solution.moves(), puzzle.start())
                }
                Ok((Answer::Unsolvable, _)) => expected += "unsolvable",
                Err(error) => {
                    expected += "invalid";
                    expected_errors.push(RecordError::Read(error));
                }
            }
            expected += "\n";
        }
        let (mut output, mut errors) = (Vec::new(), Vec::new());
        let (reader, style) = (Reader::new(&text[..]).pairs(is_paired), Style { format: Format::Moves, notation });
        solver.solve_stream(reader, &Goal::Snail, style, &mut output, |problem| errors.push(problem.clone())).unwrap();
        assert_eq!(errors, expected_errors, "{templates:?}");
        assert!(output == expected.as_bytes() && errors.len() > 5, "{templates:?}, paired: {is_paired}");
    }
}
