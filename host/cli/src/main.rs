//! The `afirhost` program.

fn main() -> std::process::ExitCode {
    afirhost::run()
}
