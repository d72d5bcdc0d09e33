//! Remembers each distinct board, to count duplicates within an input and leaks between inputs.

use hashbrown::HashTable;

/// A table doubles when it is full. With many small ones, no large one is ever held twice.
const SHARD_BITS: u32 = 12;

/// One distinct board, in 12 bytes. With the table's own byte and its free room, that is at most 30.
struct Sighting {
    /// With the bits that choose its table, 68 bits of the fingerprint tell boards apart.
    print: [u8; 7],
    was_in_earlier_input: bool,
    latest_input: u32,
}

pub struct SeenBoards(Vec<HashTable<Sighting>>);

impl SeenBoards {
    pub fn new() -> Self {
        Self(Vec::from_iter((0..1 << SHARD_BITS).map(|_| HashTable::new())))
    }

    /// Returns whether the board has come before in this input, and whether in an earlier one.
    /// Inputs must come in order.
    pub fn add(&mut self, fingerprint: u128, input: u32) -> (bool, bool) {
        // A fingerprint is the least of several hashes, so only its low bits are even.
        let table = &mut self.0[fingerprint as usize % (1 << SHARD_BITS)];
        let [print @ .., _] = ((fingerprint >> SHARD_BITS) as u64).to_le_bytes();
        let hash_of = |[a, b, c, d, e, f, g]: [u8; 7]| u64::from_le_bytes([a, b, c, d, e, f, g, g]);
        let Some(known) = table.find_mut(hash_of(print), |known| known.print == print) else {
            let first = Sighting { print, was_in_earlier_input: false, latest_input: input };
            table.insert_unique(hash_of(print), first, |known| hash_of(known.print));
            return (false, false);
        };
        let is_duplicate = std::mem::replace(&mut known.latest_input, input) == input;
        known.was_in_earlier_input |= !is_duplicate;
        (is_duplicate, known.was_in_earlier_input)
    }
}
