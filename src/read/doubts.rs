//! What a valid record gives reason to warn of. Each doubt is raised once in a batch, so that
//! the fast path can take the records after it.

use super::fields::Fields;
use super::schema::slot;
use crate::puzzles::list::Kind;
use crate::report::words::{excerpt, joined};

/// A warning, and the topic under which it is given once.
pub type Doubt = (&'static str, String);

#[derive(Default)]
pub struct Doubts {
    /// Whether the input has a field of ids.
    expects_ids: bool,
    has_raised_kind: bool,
    has_raised_id: bool,
}

impl Doubts {
    pub fn new(expects_ids: bool) -> Self {
        Self { expects_ids, ..Self::default() }
    }

    /// Whether the general path must read the record, to raise a doubt.
    #[inline(always)]
    pub fn are_due(&self, fields: Fields<'_>, kind: Kind) -> bool {
        self.is_id_due(fields) || self.is_kind_due(fields, kind)
    }

    #[inline(always)]
    pub fn watches_ids(&self) -> bool {
        self.expects_ids && !self.has_raised_id
    }

    #[inline(always)]
    pub fn is_id_due(&self, fields: Fields<'_>) -> bool {
        self.watches_ids() && fields.id().is_null()
    }

    #[inline(always)]
    fn is_kind_due(&self, fields: Fields<'_>, kind: Kind) -> bool {
        let stated = fields.get(slot::KIND);
        let is_plain = stated.bytes.is_empty() || stated.bytes == kind.name().as_bytes();
        !is_plain
            && !self.has_raised_kind
            && !stated.is_null()
            && !stated.text().trim().is_empty()
            && fields.stated_kind().is_none()
    }

    pub fn raise(&mut self, fields: Fields<'_>, kind: Kind, raised: &mut Vec<Doubt>) {
        if self.is_kind_due(fields, kind) {
            self.has_raised_kind = true;
            let stated = excerpt(fields.get(slot::KIND).text().as_bytes());
            let ours = joined(&Vec::from_iter(Kind::ALL.iter().map(|kind| kind.name())), "or");
            let doubt = format!(
                "the kind {stated} is not {ours}, so the board is read as {kind}; --puzzle names another"
            );
            raised.push(("unknown kind", doubt));
        }
        if self.is_id_due(fields) {
            self.has_raised_id = true;
            let doubt =
                "warning: a record with no id goes by its number, which may be another record's id";
            raised.push(("no id", doubt.into()));
        }
    }
}
