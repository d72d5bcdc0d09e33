//! Runs vector code with the best instruction set that the machine has.
//!
//! Each set is another copy of the code to compile. A debug build is for a quick first run, so on
//! x86-64 it has only the set that every such machine has. The unit tests have them all.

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
