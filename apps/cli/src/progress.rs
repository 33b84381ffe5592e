//! The look of progress bars.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that counts `unit`s, or a spinner where the total is unknown. It is hidden until
/// [`Output`](crate::output::Output) adopts it.
pub fn bar(total: Option<u64>, unit: &str) -> ProgressBar {
    let template = match total {
        Some(_) => "{bar:30} {human_pos}/{human_len} {prefix}, {eta} left {wide_msg}",
        None => "{spinner} {human_pos} {prefix} {wide_msg}",
    };
    let bar = ProgressBar::hidden()
        .with_style(ProgressStyle::with_template(template).expect("both templates are valid"))
        .with_prefix(unit.to_owned())
        .with_finish(ProgressFinish::AndClear);
    if let Some(total) = total {
        bar.set_length(total);
    }
    bar
}
