//! Compiles the C library into the crate.

mod names;
mod tree;

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use tree::Tree;

fn from_cargo(variable: &str) -> PathBuf {
    env::var_os(variable).expect("cargo sets it").into()
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

/// The files with this extension in the folder and below it, sorted.
fn files_ending(ending: &str, folder: &Path) -> Vec<PathBuf> {
    watch(folder);
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap_or_else(|error| panic!("{folder:?}: {error}")) {
        let path = entry.expect("the folder can be read").path();
        if path.is_dir() {
            files.extend(files_ending(ending, &path));
        } else if path.extension() == Some(ending.as_ref()) {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// Another back end needs its API's headers. A driver's settings count under any back end.
fn is_of_another_back_end(source: &Path) -> bool {
    let is_api = |name: Option<&OsStr>| name.is_some_and(|it| it == "vulkan" || it == "webgpu");
    let folder = source.parent().and_then(Path::file_name);
    (is_api(source.file_stem()) || is_api(folder)) && !source.ends_with("altered.c")
}

/// Writes `NAME.inc`, which initialises an array with the file's bytes and a final zero.
fn embed(file: &Path, folder: &Path) {
    let bytes = fs::read(file).expect("the file can be read");
    let mut name = file.file_name().expect("it is a file").to_owned();
    name.push(".inc");
    let list: Vec<_> = bytes
        .iter()
        .chain(&[0])
        .map(|byte| format!("{byte:#x}"))
        .collect();
    fs::write(folder.join(name), list.join(",")).expect("OUT_DIR can be written");
}

fn compile(sources: &[PathBuf], includes: &[PathBuf], forced_header: &Path) {
    let mut build = cc::Build::new();
    // A GPU's arithmetic is judged against the host's, so that must be exact.
    let flags: &[_] = if build.get_compiler().is_like_msvc() {
        &["/std:c11", "/utf-8", "/fp:precise", "/FI"]
    } else {
        &["-std=gnu11", "-ffp-contract=off", "-include"]
    };
    let version = format!("\"{}\"", env!("CARGO_PKG_VERSION"));
    build
        .flags(flags)
        .flag(forced_header)
        .define("GPUTRAITS_VERSION", version.as_str())
        .define("GPUTRAITS_WGSL_ONLY", None)
        .define("CJSON_HIDE_SYMBOLS", None)
        .define("ENABLE_LOCALES", None)
        .define("_CRT_SECURE_NO_WARNINGS", None)
        .includes(includes)
        .files(sources)
        .warnings(false)
        .compile("gputraits_core");
}

fn main() {
    let (package, output) = (from_cargo("CARGO_MANIFEST_DIR"), from_cargo("OUT_DIR"));
    let tree = Tree::find(&package, &output);
    let root = &tree.root;

    let mut sources = files_ending("c", &package.join("front"));
    for folder in ["src/core", "src/library", "probes"] {
        let own = files_ending("c", &root.join(folder));
        sources.extend(own.into_iter().filter(|it| !is_of_another_back_end(it)));
    }
    sources.push(tree.kernels.join("wgsl_library.c"));
    sources.extend(tree.cjson.as_ref().map(|folder| folder.join("cJSON.c")));

    for file in files_ending("json", &root.join("db")) {
        embed(&file, &output);
    }
    let header = output.join("renamed.h");
    fs::write(&header, names::header(&sources)).expect("OUT_DIR can be written");

    let own = ["", "src", "src/core", "include", "probes/include"];
    let mut includes = own.map(|folder| root.join(folder)).to_vec();
    includes.extend([tree.kernels.clone(), output]);
    watch(&root.join("include"));
    includes.extend(tree.cjson_headers());
    compile(&sources, &includes, &header);

    let includes = env::join_paths(includes).unwrap_or_default();
    println!("cargo::rustc-env=GPUTRAITS_INCLUDES={}", includes.display());
    println!("cargo::rustc-env=GPUTRAITS_ROOT={}", root.display());
}
