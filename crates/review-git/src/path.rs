//! Paths inside a tree: relative, with forward slashes, and empty for the root.

use std::path::{Component, Path};

/// `relative`, as seen from `directory`, without `.` and `..`. Nothing if it climbs out of the tree.
pub fn resolve(directory: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in directory.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// `name` inside `directory`.
pub fn join(directory: &str, name: &str) -> String {
    match (directory, name) {
        ("", only) | (only, "") => only.to_owned(),
        _ => [directory, name].join("/"),
    }
}

/// The directory that holds `path`, and its name there.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// `path` from `directory`, if it is that directory or lies in it.
pub fn within<'a>(directory: &str, path: &'a str) -> Option<&'a str> {
    match path.strip_prefix(directory)? {
        rest if directory.is_empty() || rest.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}

/// A relative path of the operating system, as a tree spells it. Nothing if it is absolute.
pub fn from_native(path: &Path) -> Option<String> {
    let part = |component: Component<'_>| match component {
        Component::Prefix(_) | Component::RootDir => None,
        _ => Some(component.as_os_str().to_string_lossy().into_owned()),
    };
    Some(path.components().map(part).collect::<Option<Vec<_>>>()?.join("/"))
}
