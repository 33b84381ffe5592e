//! `tercio replay rules`, `map` and `script`.

use std::path::PathBuf;

use serde_json::json;
use tercio::replay::Reader;
use tercio::rts::Setup;

use crate::failure::{Failure, Result, Status};
use crate::game::rts;
use crate::output::Output;
use crate::{files, text};

#[derive(clap::Args)]
pub struct Args {
    /// The replay
    file: PathBuf,
}

pub fn rules(args: &Args, out: &Output) -> Result<Status> {
    print(args, out, "toml", |setup| Some(printable_toml(&setup.rules().to_toml())))
}

pub fn map(args: &Args, out: &Output) -> Result<Status> {
    let reference = |it| format!("&#{};", u32::from(it));
    print(args, out, "tmx", |setup| Some(text::lines_with(&setup.map().to_tiled(), reference)))
}

pub fn script(args: &Args, out: &Output) -> Result<Status> {
    print(args, out, "rhai", |setup| Some(setup.script()?.text().to_owned()))
}

/// The same document, with TOML's escapes for what could steer a terminal. The escapes that the
/// output would otherwise add are not TOML, and would change the text or spoil the file.
fn printable_toml(document: &str) -> String {
    let respell = |token: &str| {
        let value = (text::lines(token) != token).then(|| token.parse::<toml::Value>().ok())??;
        // A string of JSON is a basic string of TOML.
        let quoted = json!(value.as_str()?).to_string();
        Some(text::lines_with(&quoted, |it| format!("\\u{:04x}", u32::from(it))))
    };
    let tokens = toml_parser::Source::new(document).lex();
    let tokens = tokens.map(|it| &document[it.span().start()..it.span().end()]);
    tokens.map(|token| respell(token).unwrap_or_else(|| token.to_owned())).collect()
}

fn print(
    args: &Args,
    out: &Output,
    field: &str,
    write: impl Fn(&Setup) -> Option<String>,
) -> Result<Status> {
    let reader = Reader::new(files::open_replay(&args.file)?);
    let reader = reader.map_err(|error| super::read_failure(&args.file, &error))?;
    let setup = rts::setup_of(reader.header());
    let text =
        write(&setup.ok_or_else(|| Failure::file(&args.file, "it holds no match of the RTS"))?);
    let text = text.ok_or_else(|| Failure::file(&args.file, "its match has no script"))?;
    out.emit(&json!({ field: text }), || text.trim_end().to_owned());
    Ok(Status::Success)
}
