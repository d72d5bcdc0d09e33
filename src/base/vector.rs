//! Small steps that all vector code takes: bit masks, copies of a fixed size, and `dispatch!`.
//!
//! `dispatch!` runs code with the best instruction set that the machine has. Each set is another
//! copy of that code to compile, so a debug build on x86-64 has only the set that every such
//! machine has. The unit tests have them all.

/// The bits of a 64-cell block that are cells, when `left` cells remain.
#[inline(always)]
pub fn live_lanes(left: usize) -> u64 {
    if left >= 64 { u64::MAX } else { (1 << left) - 1 }
}

/// The places of the set bits, lowest first.
#[inline(always)]
pub fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        // Clears the lowest set bit: 101100 & 101011 = 101000.
        mask &= mask - 1;
        Some(bit)
    })
}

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

#[cfg(not(all(
    debug_assertions,
    target_arch = "x86_64",
    not(any(test, feature = "test-every-level"))
)))]
pub use fearless_simd::dispatch;

#[cfg(all(debug_assertions, target_arch = "x86_64", not(any(test, feature = "test-every-level"))))]
macro_rules! dispatch_to_sse2 {
    ($level:expr, $simd:pat => $code:expr) => {{
        let $simd = $level.as_sse2().expect("x86-64 has SSE2");
        $code
    }};
}
#[cfg(all(
    debug_assertions,
    target_arch = "x86_64",
    not(any(test, feature = "test-every-level"))
))]
pub(crate) use dispatch_to_sse2 as dispatch;
