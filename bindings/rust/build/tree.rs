//! Where the C library's parts are.
//!
//! A package carries part of the source archive in `bundled/`, with compiled kernels and cJSON.
//! In a checkout, which is what a git dependency is, CMake compiles the kernels.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::watch;

pub struct Tree {
    pub root: PathBuf,
    pub kernels: PathBuf,
    /// The folder of cJSON's source, or none if the system's library is to be linked.
    pub cjson: Option<PathBuf>,
}

fn setting(variable: &str) -> Option<PathBuf> {
    println!("cargo::rerun-if-env-changed={variable}");
    let folder = PathBuf::from(env::var_os(variable).filter(|it| !it.is_empty())?);
    watch(&folder);
    Some(folder)
}

fn run_cmake(command: &mut Command) {
    // What it builds runs here, whatever cargo is building for.
    let status = command.env_remove("CC").env_remove("CFLAGS").status();
    assert!(
        status.as_ref().is_ok_and(|status| status.success()),
        "outside a package, gputraits needs CMake, glslang and the other build tools that \
         docs/rust.md lists, and cmake gave {status:?}"
    );
}

fn compile_kernels(root: &Path, cjson: Option<&Path>, build: &Path) -> PathBuf {
    watch(&root.join("cmake"));
    watch(&root.join("tools"));
    let cjson = cjson.unwrap_or("".as_ref()).display();
    run_cmake(
        Command::new("cmake")
            .args(["-S".as_ref(), root, "-B".as_ref(), build])
            .args(["-DGPUTRAITS_PROGRAMS=OFF", "-DGPUTRAITS_INSTALL=OFF"])
            .arg(format!("-DGPUTRAITS_CJSON_SOURCE={cjson}")),
    );
    run_cmake(
        Command::new("cmake")
            .args(["--build".as_ref(), build])
            .args(["--target", "gputraits_kernels", "--parallel"])
            .arg(env::var_os("NUM_JOBS").unwrap_or("1".into())),
    );
    build.join("probes/kernels")
}

impl Tree {
    pub fn find(package: &Path, output: &Path) -> Self {
        let bundled = package.join("bundled");
        if bundled.is_dir() {
            return Self {
                kernels: bundled.join("prebuilt/kernels"),
                cjson: Some(bundled.join("prebuilt/cjson")),
                root: bundled,
            };
        }
        let root = package.join("../..");
        assert!(
            root.join("probes/registry.h").exists(),
            "this package lacks the C library; scripts/package-crate makes one that has it"
        );
        let of_archive = Some(root.join("prebuilt/cjson")).filter(|folder| folder.is_dir());
        let cjson = setting("GPUTRAITS_CJSON_SOURCE").or(of_archive);
        let kernels = setting("GPUTRAITS_KERNELS")
            .unwrap_or_else(|| compile_kernels(&root, cjson.as_deref(), &output.join("cmake")));
        Self {
            root,
            kernels,
            cjson,
        }
    }

    /// Also tells cargo to link the system's library, if that is the one.
    pub fn cjson_headers(&self) -> Vec<PathBuf> {
        if let Some(folder) = &self.cjson {
            return vec![folder.clone()];
        }
        match pkg_config::probe_library("libcjson") {
            Ok(library) => library.include_paths,
            Err(error) => panic!("install cJSON, or set GPUTRAITS_CJSON_SOURCE: {error}"),
        }
    }
}
