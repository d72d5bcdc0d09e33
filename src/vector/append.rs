//! Appends short texts by copies of a fixed size, which need no call and no loop.

/// Constant text. A short one is appended by a fixed-size copy, which needs no call and no loop.
#[derive(Clone)]
pub struct Snippet {
    head: [u8; 64],
    text: Vec<u8>,
}

impl Snippet {
    pub fn new(text: Vec<u8>) -> Self {
        Self { head: std::array::from_fn(|at| text.get(at).copied().unwrap_or(0)), text }
    }

    #[inline(always)]
    pub fn append_to(&self, out: &mut Vec<u8>) {
        match self.text.len() {
            0 => {}
            1 => out.push(self.head[0]),
            length @ ..=32 => append_front(out, &self.head.as_chunks::<32>().0[0], length),
            length @ ..=64 => append_front(out, &self.head, length),
            _ => out.extend_from_slice(&self.text),
        }
    }
}

/// Appends the first `length` of `bytes`.
#[inline(always)]
pub fn append_front<const N: usize>(out: &mut Vec<u8>, bytes: &[u8; N], length: usize) {
    let end = out.len() + length;
    out.extend_from_slice(bytes);
    out.truncate(end);
}
