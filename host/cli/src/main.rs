//! The `afirhost` program.

/// The optimisers make many short-lived vectors, for which this is faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    afirhost::run()
}
