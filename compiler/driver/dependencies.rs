//! The rule for `make` that `-MD` writes: the output, and every file that it was built from.

use std::path::{Path, PathBuf};

use crate::output::Output;
use crate::{Error, Options};

/// What to write beside the output.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Dependencies {
    /// The default is the output's name, with the extension `.d`.
    pub file: Option<PathBuf>,
    /// The rule's target, as it is to be written. The default is the output.
    pub target: Option<String>,
}

fn escaped(path: &Path) -> Result<String, Error> {
    let name = path.to_str().filter(|name| !name.contains(['\n', '\r', '\t', ';', '|']) && !name.ends_with('\\'));
    let name = name.ok_or_else(|| Error::new(format!("make cannot name the file '{}'", path.display())))?;
    Ok([' ', '#', ':']
        .iter()
        .fold(name.replace('$', "$$"), |name, &special| name.replace(special, &format!("\\{special}"))))
}

impl Dependencies {
    /// `headers` are the C compiler's lists, which are escaped already.
    pub(crate) fn write(&self, output: &Path, headers: &[String], options: &Options) -> Result<(), Error> {
        let file = self.file.clone().unwrap_or_else(|| output.with_extension("d"));
        if std::path::absolute(&file).ok() == std::path::absolute(output).ok()
            || (output == Path::new("-") && self.file.is_none())
        {
            return Err(Error::new("the dependencies need a file of their own").help("name one with -MF"));
        }
        let is_file = |path: &&PathBuf| *path != Path::new("-") && !options.contents.contains_key(*path);
        let inputs = options.inputs.iter().filter(is_file).map(|path| escaped(path)).collect::<Result<Vec<_>, _>>()?;
        let target = self.target.clone().map_or_else(|| escaped(output), Ok)?;
        Output::prepare(&file, options)?.deliver_text(&format!("{target}: {}\n", [&inputs, headers].concat().join(" ")))
    }
}
