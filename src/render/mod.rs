//! Text and pictures for people.

pub mod card;
pub mod html;
pub mod svg;
pub mod terminal;
