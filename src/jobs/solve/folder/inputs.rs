//! The inputs of a key folder, and what their keys are called.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::base::Failure;
use crate::engine::{Context, is_key};
use crate::io::{Source, data_stem};
use crate::jobs::solve::options::Solve;
use crate::read::{OpenInput, ReadRequest};
use crate::write::Format;

pub struct FolderInput {
    pub path: PathBuf,
    /// The key's path within the folder, up to the ending: `day=1/week1.key.` for `day=1/week1.csv`.
    pub key_prefix: OsString,
}

impl FolderInput {
    pub fn source(&self) -> Source {
        Source::File(self.path.clone())
    }

    /// The input's path from the root, which no working folder can change.
    pub fn real_path(&self) -> Option<String> {
        // A link that is pointed at a newer file is still the same input.
        let folder = Path::new(".").join(self.path.parent()?).canonicalize().ok()?;
        Some(folder.join(self.path.file_name()?).display().to_string())
    }

    pub fn key_with(&self, ending: &str) -> PathBuf {
        OsString::from_iter([&*self.key_prefix, ending.as_ref()]).into()
    }

    /// Unless the format is given, the content decides the ending.
    pub fn key(&self, job: &Solve) -> Result<PathBuf, Failure> {
        let format = match job.output.format {
            Some(format) => format,
            None => {
                let dialect =
                    OpenInput::new(&self.source(), &ReadRequest::new(&job.inputs.options))?.dialect;
                job.key_format(Format::like(&dialect))
            }
        };
        Ok(self.key_with(format.extension()))
    }
}

pub fn list_inputs(
    context: &Context,
    job: &Solve,
    folder: &Path,
) -> Result<Vec<FolderInput>, Failure> {
    if job.output.path.is_some() {
        return Err(Failure::Options("give -o or --out-dir, not both".into()));
    }
    let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    let folder = real(folder);
    let is_folder = |path: &Path| folder.is_some() && real(path) == folder;
    let is_own_key = |path: &Path| is_key(path) && path.ancestors().skip(1).any(is_folder);
    // The nightly script keeps its summary and logs in a folder that may lie among the inputs.
    let logs = job.summary.as_deref().and_then(Path::parent).and_then(real);
    let is_logs = |path: &Path| path.ends_with("logs") && logs.is_some() && real(path) == logs;
    let wanted = |path: &Path| !is_key(path) && !is_folder(path) && !is_logs(path);

    let mut inputs = Vec::new();
    for source in job.inputs.sources(context, &wanted)? {
        let Source::File(path) = source else {
            let cause = "--out-dir names each key after its input, so it needs files or folders";
            return Err(Failure::Options(cause.into()));
        };
        // A shell pattern such as *.csv takes in the last run's keys.
        if !is_own_key(&path) {
            let key_prefix = key_prefix(job, &path);
            inputs.push(FolderInput { path, key_prefix });
        }
    }
    refuse_shared_keys(job, &inputs)?;
    Ok(inputs)
}

fn key_prefix(job: &Solve, path: &Path) -> OsString {
    let roots = if job.inputs.recursive { &job.inputs.paths[..] } else { &[] };
    let subfolder = roots.iter().find_map(|root| path.parent()?.strip_prefix(root).ok());
    // A file that was named by way of `..` is not below that root, and must not lead out of the folder.
    let subfolder = subfolder
        .filter(|subfolder| subfolder.iter().all(|part| part != "..") && subfolder.is_relative());
    let name = path.file_name().unwrap_or_default();
    let mut prefix =
        subfolder.unwrap_or(Path::new("")).join(data_stem(name).unwrap_or(name)).into_os_string();
    prefix.push(".key.");
    prefix
}

fn refuse_shared_keys(job: &Solve, inputs: &[FolderInput]) -> Result<(), Failure> {
    let mut sharers = HashMap::<_, usize>::new();
    for input in inputs {
        *sharers.entry(&input.key_prefix).or_default() += 1;
    }
    let mut taken = HashMap::new();
    for input in inputs.iter().filter(|input| sharers[&input.key_prefix] > 1) {
        // An input that cannot be read gets no key, and fails in its turn.
        let Ok(key) = input.key(job) else { continue };
        if let Some(other) = taken.insert(key.clone(), &input.path) {
            return Err(Failure::Options(format!(
                "{} and {} would share the key {}; rename one",
                other.display(),
                input.path.display(),
                key.display()
            )));
        }
    }
    Ok(())
}
