//! Progress bars. They draw on standard error, and only if it is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn steps(task: &str) -> ProgressBar {
    bar(task, "{msg} {wide_bar} {percent}% {eta}")
}

pub fn bytes(task: &str) -> ProgressBar {
    bar(task, "{msg} {wide_bar} {bytes}/{total_bytes} {eta}")
}

/// For work that cannot tell how far it has got.
pub fn spinner(task: &str) -> ProgressBar {
    let spinner = bar(task, "{msg} {spinner} {elapsed}");
    spinner.enable_steady_tick(std::time::Duration::from_millis(200));
    spinner
}

fn bar(task: &str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::no_length().with_style(style).with_message(task.to_owned()).with_finish(ProgressFinish::AndClear)
}
