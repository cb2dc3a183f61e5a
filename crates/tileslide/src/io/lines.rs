//! Bytes to lines, in bounded memory. Only [`LineReader::fill_buffer`] can block, so a caller knows when to flush.

use std::{
    io::{self, Read},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// Small enough to stay in the L2 cache.
const MAX_READ_BYTES: usize = 128 << 10;
const CACHE_LINE_BYTES: usize = 64;
/// Reading stops after this many bytes without a line break, as from `/dev/zero`.
const MAX_SKIPPED_BYTES: u64 = 4 << 30;

type Decoder<R> = DecodeReaderBytes<CountingReader<R>, Vec<u8>>;

/// Counts the bytes before they are decoded.
struct CountingReader<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for CountingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = self.1.fetch_add(count as u64, Relaxed))
    }
}

enum Source<R> {
    Utf8(R),
    /// Calling `read` through a pointer lets a program that reads only strings omit the decoder's large tables.
    Encoded(Decoder<R>, fn(&mut Decoder<R>, &mut [u8]) -> io::Result<usize>),
}

pub(crate) struct LineReader<R> {
    source: Source<R>,
    /// The bytes read from an encoded source.
    encoded_count: Option<Arc<AtomicU64>>,
    read_size: usize,
    buffer: Vec<u8>,
    /// `buffer[retained..start]` is consumed, `buffer[start..end]` is not, and `buffer[start..scanned]` has no
    /// line break.
    retained: usize,
    start: usize,
    scanned: usize,
    end: usize,
    /// The offset of `end` in the decoded stream.
    end_offset: u64,
    /// The bytes skipped so far of an overlong line whose end has not been read.
    skipped_bytes: Option<u64>,
    /// The last byte read was a CR that ended a line, so an LF may follow.
    follows_cr: bool,
    last_read_was_short: bool,
    is_at_end: bool,
}

pub(crate) enum NextLine<'a> {
    /// The line's offset in the decoded stream, and its text without LF, CRLF or CR.
    Line(u64, &'a [u8]),
    TooLong,
    /// The buffer holds no complete line: call [`LineReader::fill_buffer`].
    NeedInput,
    End,
}

impl<'a> LineReader<&'a [u8]> {
    pub fn from_text(text: &'a str) -> Self {
        Self::from_source(Source::Utf8(text.trim_prefix('\u{feff}').as_bytes()), text.len() + 1)
    }
}

impl<R: Read> LineReader<R> {
    /// Reads UTF-8, or UTF-16 with a byte-order mark.
    pub fn new(source: R) -> Self {
        let encoded_count = Arc::<AtomicU64>::default();
        let source = CountingReader(source, encoded_count.clone());
        let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Self {
            encoded_count: Some(encoded_count),
            ..Self::from_source(Source::Encoded(decoder, Read::read), MAX_READ_BYTES)
        }
    }

    fn from_source(source: Source<R>, read_size: usize) -> Self {
        Self {
            source,
            encoded_count: None,
            read_size: read_size.min(MAX_READ_BYTES),
            buffer: Vec::new(),
            retained: 0,
            start: 0,
            scanned: 0,
            end: 0,
            end_offset: 0,
            skipped_bytes: None,
            follows_cr: false,
            last_read_was_short: true,
            is_at_end: false,
        }
    }

    #[inline]
    pub fn next_line(&mut self, max_length: usize) -> NextLine<'_> {
        loop {
            if self.follows_cr && self.start < self.end {
                self.follows_cr = false;
                self.consume(usize::from(self.buffer[self.start] == b'\n'));
            }
            let unscanned = &self.buffer[self.scanned..self.end];
            let line_break = memchr::memchr2(b'\n', b'\r', unscanned).map(|index| self.scanned + index);
            let line = self.start..line_break.unwrap_or(self.end);
            let is_complete = line_break.is_some() || (self.is_at_end && !line.is_empty());
            if !is_complete && self.skipped_bytes.is_none() && line.len() <= max_length {
                self.scanned = self.end;
                return if self.is_at_end { NextLine::End } else { NextLine::NeedInput };
            }
            let break_length = match line_break.map(|index| &self.buffer[index..self.end]) {
                None => 0,
                Some([b'\r', b'\n', ..]) => 2,
                Some(rest) => {
                    self.follows_cr = rest == b"\r";
                    1
                }
            };
            self.consume(line.len() + break_length);
            let is_reported = self.skipped_bytes.is_some();
            self.skipped_bytes = (!is_complete).then(|| self.skipped_bytes.unwrap_or(0) + line.len() as u64);
            if !is_reported && line.len() > max_length {
                return NextLine::TooLong;
            } else if !is_reported {
                return NextLine::Line(self.end_offset - (self.end - line.start) as u64, &self.buffer[line]);
            } else if !is_complete {
                self.is_at_end |= self.skipped_bytes > Some(MAX_SKIPPED_BYTES);
                return if self.is_at_end { NextLine::End } else { NextLine::NeedInput };
            }
        }
    }

    /// Reads from the source once, which may block. An error ends the stream.
    pub fn fill_buffer(&mut self) -> io::Result<()> {
        if self.buffer.is_empty() {
            // Zeroed pages cost nothing until they are touched, and most inputs are one line.
            self.buffer = vec![0; 2 * (self.read_size + CACHE_LINE_BYTES)];
        }
        let unread_count = self.end - self.start;
        self.buffer.resize(self.buffer.len().max(unread_count + CACHE_LINE_BYTES + self.read_size), 0);
        // The kernel copies several times faster to the start of a cache line.
        let start = self.buffer[unread_count..].as_ptr().align_offset(CACHE_LINE_BYTES) % CACHE_LINE_BYTES;
        if self.start >= CACHE_LINE_BYTES || self.end == 0 {
            self.buffer.copy_within(self.start..self.end, start);
            (self.scanned, self.start, self.end) = (start + self.scanned - self.start, start, start + unread_count);
            self.retained = start;
        }
        let result = loop {
            let buffer = &mut self.buffer[self.end..][..self.read_size];
            let result = match &mut self.source {
                Source::Utf8(source) => source.read(buffer),
                Source::Encoded(decoder, read) => read(decoder, buffer),
            };
            match result {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result,
            }
        };
        let byte_count = *result.as_ref().unwrap_or(&0);
        (self.end, self.end_offset) = (self.end + byte_count, self.end_offset + byte_count as u64);
        (self.is_at_end, self.last_read_was_short) = (byte_count == 0, byte_count < self.read_size);
        result.map(drop)
    }

    /// About how many bytes of the source the lines so far have taken.
    pub fn estimate_consumed_bytes(&self) -> f64 {
        let read_count = self.encoded_count.as_ref().map_or(self.end_offset, |count| count.load(Relaxed));
        read_count as f64 * (1.0 - (self.end - self.start) as f64 / self.end_offset.max(1) as f64)
    }

    /// Whether the source had less data than was requested, so that the next read may block.
    pub fn last_read_was_short(&self) -> bool {
        self.last_read_was_short
    }

    /// The buffered text from `offset` on, unless the buffer no longer holds its start.
    pub fn get_text_from(&self, offset: u64) -> Option<&[u8]> {
        let length = usize::try_from(self.end_offset - offset).ok()?;
        (length <= self.end - self.retained).then(|| &self.buffer[self.end - length..self.end])
    }

    /// Continues at `offset`, which must be the start of a line within [`LineReader::get_text_from`].
    pub fn seek(&mut self, offset: u64) {
        self.start = self.end - (self.end_offset - offset) as usize;
        (self.scanned, self.skipped_bytes, self.follows_cr) = (self.start, None, false);
    }

    fn consume(&mut self, byte_count: usize) {
        self.start += byte_count;
        self.scanned = self.start;
    }
}
