//! Progress bars. They draw on standard error, and only if it is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn steps(task: &str) -> ProgressBar {
    bar(task, "{msg} {wide_bar} {percent}% {eta}")
}

pub fn bytes(task: &str) -> ProgressBar {
    bar(task, "{msg} {wide_bar} {bytes}/{total_bytes} {eta}")
}

fn bar(task: &str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::no_length().with_style(style).with_message(task.to_owned()).with_finish(ProgressFinish::AndClear)
}
