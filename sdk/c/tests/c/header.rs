//! What the header declares, read as cbindgen writes it.

pub struct Header {
    /// Without comments and the preprocessor's lines.
    code: String,
}

impl Header {
    pub fn read() -> Self {
        let lines = include_str!("../../include/tercio.h").lines().map(str::trim);
        let is_code = |line: &&str| !line.starts_with(['/', '#']) && *line != "extern \"C\" {";
        Self { code: lines.filter(is_code).collect::<Vec<_>>().join(" ") }
    }

    /// Each function's result, name and parameters.
    pub fn functions(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        self.code.split(';').filter_map(|declaration| {
            let (result, rest) = declaration.split_at(declaration.find("tercio_")?);
            let (name, parameters) = rest.strip_suffix(')')?.split_once('(')?;
            Some((result.trim(), name, parameters))
        })
    }
}
