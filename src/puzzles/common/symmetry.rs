//! Boards up to rotation and reflection. A board has eight *images*, numbered by three bits: bit 0
//! flips the rows, bit 1 flips the columns, and bit 2 transposes.

pub fn transposes(image: u8) -> bool {
    image & 4 != 0
}
