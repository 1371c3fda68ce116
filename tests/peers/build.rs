//! Compiles Jolt, Box3D and our drivers for them with g++ and gcc.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Jolt's own "Distribution" settings: no asserts, profiler or debug renderer.
const FLAGS: [&str; 6] = ["-std=c++17", "-O3", "-DNDEBUG", "-fno-rtti", "-fno-exceptions", "-fPIC"];

fn main() {
    println!("cargo::rerun-if-changed=src/jolt.cpp");
    println!("cargo::rerun-if-changed=src/box3d.c");
    // Lints link nothing.
    if cfg!(clippy) {
        return;
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    println!("cargo::rustc-link-search=native={}", out.display());
    build_jolt(&out, &crate_folder("joltc-sys").join("JoltC/JoltPhysics"));
    build_box3d(&out, &crate_folder("box3d-sys").join("vendor/box3d"));
}

/// Links all of Box3D and the driver into one object, so that the compiler inlines across their files.
fn build_box3d(out: &Path, sources: &Path) {
    let mut files =
        Vec::from_iter(fs::read_dir(sources.join("src")).unwrap().map(|entry| entry.unwrap().path()));
    files.retain(|path| path.extension().is_some_and(|it| it == "c"));
    let object = out.join("box3d.o");
    let mut compiler = Command::new("gcc");
    compiler.args([
        "-std=gnu17",
        "-O3",
        "-DNDEBUG",
        "-fPIC",
        "-fno-semantic-interposition",
        "-fno-math-errno",
    ]);
    compiler.args(["-flto", "-flinker-output=nolto-rel", "-r"]).args(vector_flags());
    run(compiler.arg("-I").arg(sources.join("include")).args(files).args(["src/box3d.c", "-o"]).arg(&object));
    run(Command::new("ar").arg("crs").arg(out.join("libbox3d.a")).arg(object));
    println!("cargo::rustc-link-lib=static=box3d");
}

fn build_jolt(out: &Path, sources: &Path) {
    let compile = |source: &Path, object: &Path| {
        let mut compiler = Command::new("g++");
        compiler.args(FLAGS).args(vector_flags()).arg("-fno-semantic-interposition");
        run(compiler.arg("-I").arg(sources).arg("-c").arg(source).arg("-o").arg(object));
    };

    let (library, driver) = (out.join("jolt.o"), out.join("driver.o"));
    // As one unit it builds in half the time, and inlines across files as link-time optimisation would.
    let (unit, mut text) = (out.join("jolt.cpp"), format!("// {FLAGS:?} {:?}\n", vector_flags()));
    include_all(&sources.join("Jolt"), &mut text);
    if !library.exists() || fs::read_to_string(&unit).ok().as_ref() != Some(&text) {
        let _ = fs::remove_file(&library);
        fs::write(&unit, text).unwrap();
        compile(&unit, &library);
    }
    compile(Path::new("src/jolt.cpp"), &driver);
    run(Command::new("ar").arg("crs").arg(out.join("libjolt.a")).args([library, driver]));
    println!("cargo::rustc-link-lib=static=jolt");
    println!("cargo::rustc-link-lib=stdc++");
}

/// The instructions that Jolt's own build turns on, if this machine has them.
fn vector_flags() -> &'static [&'static str] {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        return &["-mavx2", "-mbmi", "-mpopcnt", "-mlzcnt", "-mf16c", "-mfma", "-mfpmath=sse"];
    }
    &[]
}

fn crate_folder(name: &str) -> PathBuf {
    let cargo = env::var_os("CARGO").unwrap();
    let metadata = run(Command::new(cargo).args(["metadata", "--format-version", "1"]));
    let metadata: serde_json::Value = serde_json::from_slice(&metadata).unwrap();
    let package = metadata["packages"].as_array().unwrap().iter().find(|it| it["name"] == name);
    Path::new(package.unwrap()["manifest_path"].as_str().unwrap()).with_file_name("")
}

fn include_all(folder: &Path, text: &mut String) {
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    for path in paths {
        if path.is_dir() {
            include_all(&path, text);
        } else if path.extension().is_some_and(|it| it == "cpp") {
            // Two files give their own helpers these names.
            for name in ["sGetBodyInterface", "sGetBodyLockInterface"] {
                *text += &format!("#undef {name}\n#define {name} {name}{}\n", text.len());
            }
            *text += &format!("#include {path:?}\n");
        }
    }
}

fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}
