//! What the keys in a folder are called.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};

use super::options::Solve;
use crate::error::Error;
use crate::io::source::{Source, data_stem};
use crate::read::open::Opener;

fn stem_of(source: &Source) -> &OsStr {
    let Source::File(path) = source else { return OsStr::new("") };
    let name = path.file_name().unwrap_or_default();
    data_stem(name).unwrap_or(name)
}

pub fn key_name_with(source: &Source, ending: &str) -> OsString {
    [stem_of(source), ".key.".as_ref(), ending.as_ref()].into_iter().collect()
}

/// `week1.csv` gets `week1.key.csv`. Unless the format is given, the content decides the ending.
pub fn key_name(job: &Solve, source: &Source) -> Result<OsString, Error> {
    let format = match job.output.format {
        Some(format) => format,
        None => {
            let dialect = Opener::new(&job.inputs.options).open(source)?.dialect;
            job.key_format(dialect.is_table, dialect.is_parquet)
        }
    };
    Ok(key_name_with(source, format.extension()))
}

pub fn refuse_shared_names(job: &Solve, sources: &[Source]) -> Result<(), Error> {
    let mut by_stem = HashMap::<_, Vec<_>>::new();
    for source in sources {
        by_stem.entry(stem_of(source)).or_default().push(source);
    }
    let mut taken = HashMap::new();
    for source in sources.iter().filter(|source| by_stem[&stem_of(source)].len() > 1) {
        // An input that cannot be read gets no key, and fails in its turn.
        let Ok(name) = key_name(job, source) else { continue };
        if let Some(other) = taken.insert(name.clone(), source.name()) {
            return Err(Error::Options(format!(
                "{other} and {} would share the key {}; rename one",
                source.name(),
                name.display()
            )));
        }
    }
    Ok(())
}
