//! Reads rustdoc's pages.

use std::fmt;

/// Traits that the compiler implements, and that `docs/compatibility.md` does not promise.
const UNPROMISED: [&str; 6] =
    ["Freeze", "RefUnwindSafe", "StructuralPartialEq", "Unpin", "UnsafeUnpin", "UnwindSafe"];
const KEYWORDS: [&str; 4] = ["struct", "enum", "trait", "type"];
/// Traits whose implementations have associated types, which are listed under them.
const WITH_TYPES: [&str; 10] = [
    "Add",
    "Sub",
    "Mul",
    "Div",
    "Neg",
    "FromStr",
    "Iterator",
    "Simulation",
    "Replicated",
    "Extension",
];

/// The path and the page of each item in `all.html`.
pub fn items(index: &str) -> impl Iterator<Item = (&str, &str)> {
    between(index, "<ul class=\"all-items\">", "</ul>")
        .flat_map(|list| between(list, "<a href=\"", "</a>"))
        .filter_map(|link| link.split_once("\">"))
        .map(|(file, path)| (path, file))
}

/// The signatures on an item's page, still as HTML.
pub struct Item<'a> {
    declaration: &'a str,
    methods: Vec<&'a str>,
    traits: Vec<&'a str>,
}

impl<'a> Item<'a> {
    pub fn read(html: &'a str) -> Option<Self> {
        let declaration = between(html, "<pre class=\"rust item-decl\">", "</pre>").next()?;
        let methods = headers(html, "implementations").map(without_value).collect();
        let mut traits: Vec<&str> = headers(html, "trait-implementations")
            .filter(|header| header.starts_with("impl") || header.starts_with("type"))
            .collect();
        traits.extend(headers(html, "synthetic-implementations"));
        Some(Self { declaration: without_value(declaration), methods, traits })
    }

    fn signatures(&self) -> impl Iterator<Item = &'a str> {
        self.methods.iter().chain(&self.traits).copied().chain([self.declaration])
    }

    /// The full path of everything that the signatures link to.
    pub fn linked_paths(&self) -> impl Iterator<Item = &'a str> {
        self.signatures()
            .flat_map(|html| between(html, " title=\"", "\""))
            .filter_map(|title| title.rsplit(' ').next())
            .filter(|path| path.contains("::"))
    }

    /// The types and traits in the signatures for which rustdoc found no public page.
    pub fn unlinked_names(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for html in self.signatures() {
            let parts =
                html.split("<a ").map(|part| part.split_once("</a>").map_or(part, |it| it.1));
            for line in text(&parts.collect::<Vec<&str>>().join("link")).lines() {
                let line = without_value(line).replace("Item = ", "");
                let words: Vec<&str> = line
                    .split(|c: char| !c.is_alphanumeric())
                    .filter(|it| !it.is_empty())
                    .collect();
                // A variant's name starts its line, and the item's own follows its keyword.
                let used = words.windows(2).filter(|pair| !KEYWORDS.contains(&pair[0]));
                names.extend(used.map(|pair| pair[1]).filter(|it| is_type(it)).map(str::to_owned));
            }
        }
        names
    }
}

/// Cuts off a constant's value, since a limit may be raised.
fn without_value(line: &str) -> &str {
    match line.split_once(" = ") {
        Some((head, _))
            if head.contains("const ") && !head.contains('(') && !head.contains('\n') =>
        {
            head
        }
        _ => line,
    }
}

fn is_type(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase) && word != "Self"
}

impl fmt::Display for Item<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for line in text(self.declaration).lines().filter(|line| !line.trim().is_empty()) {
            writeln!(out, "{}", line.trim_end())?;
        }
        for header in self.methods.iter().map(|html| one_line(html)) {
            writeln!(out, "{}{header}", if header.starts_with("impl") { "" } else { "    " })?;
        }
        // Most traits are a bare name, and share a line.
        let mut plain: Vec<String> = Vec::new();
        for header in self.traits.iter().map(|html| one_line(html)) {
            match bare_trait(&header) {
                Some(name) if name.starts_with('!') || UNPROMISED.contains(&name) => {}
                Some(name) => plain.push(name.to_owned()),
                None if header.starts_with("type") => writeln!(out, "    {header}")?,
                None => writeln!(out, "{header}")?,
            }
        }
        plain.sort();
        if plain.is_empty() { Ok(()) } else { writeln!(out, "is {}", plain.join(" + ")) }
    }
}

/// `Clone` in `impl<T> Clone for Thing<T>`; nothing if the trait has arguments or types of its own.
fn bare_trait(header: &str) -> Option<&str> {
    let name = header.split_once(" for ")?.0.rsplit(' ').next()?;
    let name = name.strip_suffix("<'de>").unwrap_or(name);
    let is_bare = name.chars().all(|letter| letter.is_alphanumeric() || letter == '!');
    (is_bare && !WITH_TYPES.contains(&name)).then_some(name)
}

/// The signatures under one of a page's headings.
fn headers<'a>(html: &'a str, heading: &str) -> impl Iterator<Item = &'a str> {
    let section = html.split_once(&format!("<h2 id=\"{heading}\"")).map_or("", |(_, rest)| rest);
    let section = section.split("class=\"section-header\"").nth(1).unwrap_or("");
    between(section, " class=\"code-header\">", "</h")
}

fn between<'a>(
    text: &'a str,
    open: &'static str,
    close: &'static str,
) -> impl Iterator<Item = &'a str> {
    text.split(open).skip(1).filter_map(move |rest| Some(rest.split_once(close)?.0))
}

fn one_line(html: &str) -> String {
    let words = text(html).split_whitespace().collect::<Vec<&str>>().join(" ");
    words.replace("( ", "(").replace(", )", ")").trim_end_matches(',').to_owned()
}

fn text(html: &str) -> String {
    let mut html = html.replace("<div class=\"where\">", " ").replace("</div>", "\n");
    // Long declarations are folded behind a "Show 20 variants".
    while let Some((before, rest)) = html.split_once("<summary") {
        html = format!("{before}{}", rest.split_once("</summary>").map_or("", |(_, after)| after));
    }
    let bare: String =
        html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect();
    [("&lt;", "<"), ("&gt;", ">"), ("&#39;", "'"), ("&quot;", "\""), (" ⓘ", ""), ("&amp;", "&")]
        .iter()
        .fold(bare, |text, (entity, letter)| text.replace(entity, letter))
}
