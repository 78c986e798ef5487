//! How a linked program finds the shared libraries that it was given, whatever folder it is started in.

use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// The linker's arguments for the shared library at `path`, in an output that will be at `destination`.
pub fn link_arguments(path: &Path, destination: &Path, scratch: &Path) -> io::Result<Vec<OsString>> {
    // For a library without a soname the linker records the path, unless it found the file by searching. The folder
    // that it searches holds nothing else, so no other library is found there by accident.
    let (name, searched) = (path.file_name().unwrap_or_default(), scratch.join("libraries"));
    let (real, link) = (fs::canonicalize(path)?, searched.join(name));
    fs::create_dir_all(&searched)?;
    let mut arguments: Vec<OsString> = Vec::new();
    if fs::read_link(&link).is_ok_and(|earlier| earlier == real) {
        return Ok(arguments);
    } else if symlink(&real, &link).is_ok() {
        let mut by_name = OsString::from("-l:");
        by_name.push(name);
        arguments.extend(["-L".into(), Path::new(".").join(searched).into(), by_name]);
    } else {
        // Another library has the same name, or the file system has no links.
        arguments.push(Path::new(".").join(path).into());
    }
    let folder = search_folder(path, destination, "$ORIGIN")?;
    arguments.extend(["-Xlinker".into(), "-rpath".into(), "-Xlinker".into(), folder.into()]);
    Ok(arguments)
}

/// Where the output looks for the library when it starts. `origin` is the system's word for the output's own folder.
pub fn search_folder(path: &Path, destination: &Path, origin: &str) -> io::Result<PathBuf> {
    if path.is_absolute() {
        return folder_of(path);
    }
    // The bytes of the output then do not depend on where the project is, and the two can move together.
    Ok(Path::new(origin).join(relative_path(&folder_of(destination)?, &folder_of(path)?)))
}

fn folder_of(file: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(Path::new(".").join(file).parent().unwrap_or(file))
}

/// The way from one canonical folder to another.
fn relative_path(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(to.components().skip(shared)).collect()
}
