use std::process::ExitCode;

/// The system's allocator returns each criterion's column to the kernel, and a new search then pays for every page.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    shortlister::cli::main()
}
