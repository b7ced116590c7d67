//! A static library cannot hide its global names, and the application may have its own cJSON, or its
//! own `map_get`. So each of ours gets a prefix. A test lists the library's symbols to check that.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

const PREFIX: &str = "gputraits_";

/// The global name that a line of C begins to define. Only such lines start in the first column.
fn defined_name(line: &str) -> Option<&str> {
    let in_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let line = match line.strip_prefix("CJSON_PUBLIC(") {
        Some(rest) => rest.split_once(')')?.1.trim_start(),
        None => line,
    };
    let head = line[..line.find(['(', '[', '='])?].trim_end();
    let is_global = head.starts_with(in_name)
        && !["static ", "typedef ", "_Static_assert", "__", "{"]
            .iter()
            .any(|sign| head.contains(sign));
    let name = head.rsplit(|character| !in_name(character)).next()?;
    let is_macro = !name.contains(char::is_lowercase);
    (is_global && !is_macro).then_some(name)
}

/// A header that renames what the sources define.
pub fn header(sources: &[PathBuf]) -> String {
    let read = |source| fs::read_to_string(source).expect("the source can be read");
    let text: String = sources.iter().map(read).collect();
    let names: BTreeSet<_> = text.lines().filter_map(defined_name).collect();
    let unprefixed = names.iter().filter(|name| !name.starts_with(PREFIX));
    let lines = unprefixed.map(|name| format!("#define {name} {PREFIX}core_{name}\n"));
    lines.collect::<Vec<_>>().concat()
}
