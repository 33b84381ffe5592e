//! What a header declares, read as cbindgen writes it.

use std::path::Path;

pub struct Header {
    /// Without comments and the preprocessor's lines.
    code: String,
    macros: Vec<String>,
}

impl Header {
    pub fn in_folder(include: &Path) -> Self {
        let text = std::fs::read_to_string(include.join("tercio.h")).unwrap();
        let is_code = |line: &&str| !line.starts_with(['/', '#']) && *line != "extern \"C\" {";
        let code = text.lines().map(str::trim).filter(is_code).collect::<Vec<_>>().join(" ");
        let defined = |line: &str| Some(line.strip_prefix("#define ")?.split_once(' ')?.0.into());
        Self { code, macros: text.lines().filter_map(defined).collect() }
    }

    /// Each function's result, name and parameters.
    pub fn functions(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        self.code.split(';').filter_map(|declaration| {
            let (result, rest) = declaration.split_at(declaration.find("tercio_")?);
            let (name, parameters) = rest.strip_suffix(')')?.split_once('(')?;
            Some((result.trim(), name, parameters))
        })
    }

    /// Each struct's name and fields.
    pub fn structs(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        self.code.split("typedef struct ").skip(1).filter_map(|rest| {
            let (name, rest) = rest.split_once(' ')?;
            let (body, _) = rest.strip_prefix('{')?.split_once("; }")?;
            let fields =
                body.split(';').filter_map(|it| it.split('[').next()?.rsplit([' ', '*']).next());
            Some((name, fields.collect()))
        })
    }

    /// The names of all enums' values, and of all macros.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        let variants = self.code.split(' ').filter(|word| word.starts_with("TERCIO_"));
        variants.chain(self.macros.iter().map(String::as_str))
    }
}
