//! Joins the Rust blocks of the tutorial into one program, as its reader would.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const TUTORIAL: &str = "../docs/tutorial.md";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={TUTORIAL}");
    let page = fs::read_to_string(TUTORIAL)?;
    let program: String = page.split("```").filter_map(|part| part.strip_prefix("rust")).collect();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("tutorial.rs"), program)?)
}
