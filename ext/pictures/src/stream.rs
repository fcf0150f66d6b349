//! Files in memory as streams that fail once their work is cancelled, which stops the library that uses them.

use std::io::{self, BufRead, Cursor, Read, Seek, SeekFrom, Write};

use graphics::Cancel;

pub struct Reader<'a> {
    file: Cursor<&'a [u8]>,
    cancel: &'a Cancel,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a [u8], cancel: &'a Cancel) -> Self {
        Self { file: Cursor::new(file), cancel }
    }
}

impl Read for Reader<'_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.cancel.check().map_err(io::Error::other)?;
        self.file.read(buffer)
    }
}

impl BufRead for Reader<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.cancel.check().map_err(io::Error::other)?;
        self.file.fill_buf()
    }

    #[inline]
    fn consume(&mut self, amount: usize) {
        self.file.consume(amount);
    }
}

impl Seek for Reader<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

/// Unlike a `Vec`, it also fails when memory runs out.
pub struct Writer<'a> {
    pub file: Vec<u8>,
    cancel: &'a Cancel,
}

impl<'a> Writer<'a> {
    pub fn new(cancel: &'a Cancel) -> Self {
        Self { file: Vec::new(), cancel }
    }
}

impl Write for Writer<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.cancel.check().map_err(io::Error::other)?;
        self.file.try_reserve(bytes.len()).map_err(|_| io::Error::other("not enough memory for the file"))?;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
