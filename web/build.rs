//! Builds this crate again, for the browser, and leaves the result for `assets.rs` to embed.
//!
//! `ANNALS_WASM` is `require` to fail where the wasm target is missing, or `skip` to build no
//! islands. `ANNALS_WASM_TOOLCHAIN` names the folder of another Rust that has the target.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    #[cfg(feature = "ssr")]
    islands::build()?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}

#[cfg(feature = "ssr")]
mod islands {
    use std::{
        env,
        error::Error,
        fs,
        path::{Path, PathBuf},
        process::Command,
    };

    const TARGET: &str = "wasm32-unknown-unknown";
    /// Given here rather than in a manifest, which a packaged crate does not bring along.
    const PROFILE: [&str; 5] =
        ["opt-level='s'", "lto='thin'", "panic='abort'", "strip=true", "debug=false"];

    type Result<T> = std::result::Result<T, Box<dyn Error>>;

    pub fn build() -> Result<()> {
        println!("cargo::rerun-if-env-changed=ANNALS_WASM");
        println!("cargo::rerun-if-env-changed=ANNALS_WASM_TOOLCHAIN");
        let out = PathBuf::from(env::var("OUT_DIR")?);
        let wish = env::var("ANNALS_WASM").unwrap_or_default();
        if wish != "skip" && has_target()? {
            let wasm = compile(&out)?;
            let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
            bindgen.input_path(wasm).out_name("islands").web(true)?.generate(&out)?;
            return Ok(());
        }
        let missing = format!(
            "Rust lacks the target {TARGET}, so the dashboard's timeline cannot be dragged; \
             run `rustup target add {TARGET}`"
        );
        match wish.as_str() {
            "skip" => {}
            "" => println!("cargo::warning={missing}"),
            "require" => return Err(missing.into()),
            _ => return Err("ANNALS_WASM must be require, skip or unset".into()),
        }
        fs::write(out.join("islands.js"), "")?;
        Ok(fs::write(out.join("islands_bg.wasm"), "")?)
    }

    fn program(name: &str) -> Result<PathBuf> {
        Ok(match env::var_os("ANNALS_WASM_TOOLCHAIN").filter(|folder| !folder.is_empty()) {
            Some(folder) => Path::new(&folder).join("bin").join(name),
            None => env::var(name.to_uppercase())?.into(),
        })
    }

    fn has_target() -> Result<bool> {
        let printed = Command::new(program("rustc")?)
            .args(["--print", "target-libdir", "--target", TARGET])
            .output()?;
        let folder = PathBuf::from(String::from_utf8(printed.stdout)?.trim_end());
        if !folder.is_dir() {
            // A path that is missing counts as changed, so adding the target is noticed.
            println!("cargo::rerun-if-changed={}", folder.display());
        }
        Ok(folder.is_dir())
    }

    fn compile(out: &Path) -> Result<PathBuf> {
        // OUT_DIR is TARGET/PROFILE/build/PACKAGE/out. Every profile shares the one wasm build.
        let target_dir = out.ancestors().nth(4).unwrap_or(out).join("islands");
        let mut cargo = Command::new(program("cargo")?);
        let is_inherited = |name: &str| {
            ["CARGO_FEATURE_", "CARGO_CFG_", "CARGO_PROFILE_", "CLIPPY_", "RUSTC_W"]
                .iter()
                .any(|prefix| name.starts_with(prefix))
                || name.ends_with("RUSTFLAGS")
        };
        for (name, _) in env::vars_os().filter(|(name, _)| is_inherited(&name.to_string_lossy())) {
            cargo.env_remove(name);
        }
        // An island can take over only the markup of a server that was built the same way.
        let is_erased = env::var_os("CARGO_CFG_ERASE_COMPONENTS").is_some();
        let erased = if is_erased { "--cfg erase_components" } else { "" };
        let status = cargo
            // The flag overrides the levels that the workspace gives single crates.
            .env("RUSTFLAGS", format!("-C opt-level=s {erased}"))
            .env("RUSTC", program("rustc")?)
            .args(["rustc", "--lib", "--crate-type", "cdylib", "--release", "--target", TARGET])
            .args(["--no-default-features", "--features", "hydrate"])
            .args(PROFILE.map(|setting| format!("--config=profile.release.{setting}")))
            .arg("--target-dir")
            .arg(&target_dir)
            .status()?;
        if !status.success() {
            return Err("the islands did not build; the errors are above".into());
        }
        let wasm = target_dir.join(TARGET).join("release/annals_web.wasm");
        // Cargo lists what the wasm was made from, so a change to a page does not build it again.
        let listed = fs::read_to_string(wasm.with_extension("d"))?.replace("\\ ", "\0");
        for source in listed.split_whitespace().skip(1) {
            println!("cargo::rerun-if-changed={}", source.replace('\0', " "));
        }
        Ok(wasm)
    }
}
