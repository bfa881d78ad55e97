//! The afirhost side of `benchmarks/gfn2.py`: times the frames of the JSON file that it is given,
//! and prints the CPU time and the results as JSON.

use std::error::Error;

use afirhost_gfn2::{Gfn2, Settings};
use afirhost_sdk::{Potential, Precision, Request};
use cpu_time::ProcessTime;
use serde::Deserialize;

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Path,
    /// A new instance for each frame.
    Cold,
    Hessian,
}

#[derive(Deserialize)]
struct Job {
    numbers: Vec<u8>,
    charge: i32,
    multiplicity: u32,
    mode: Mode,
    /// In bohr.
    frames: Vec<Vec<f64>>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Some(file) = std::env::args().find(|argument| argument.ends_with(".json")) else {
        eprintln!("Start this benchmark with benchmarks/run.");
        return Ok(());
    };
    let job: Job = serde_json::from_str(&std::fs::read_to_string(file)?)?;
    let mut request = Request {
        atomic_numbers: &job.numbers,
        positions: &job.frames[0],
        charge: job.charge,
        multiplicity: job.multiplicity,
        precision: if job.mode == Mode::Hessian {
            Precision::FiniteDifference
        } else {
            Precision::Normal
        },
    };
    // The first call in a process reads the parameters, which is not timed for the peer either.
    Gfn2::new(Settings::default()).evaluate(&request)?;

    let (mut energies, mut gradients) = (Vec::new(), Vec::new());
    let start = ProcessTime::now();
    let mut gfn2 = Gfn2::new(Settings::default());
    for frame in &job.frames {
        if job.mode == Mode::Cold {
            gfn2 = Gfn2::new(Settings::default());
        }
        request.positions = frame;
        let found = gfn2.evaluate(&request)?;
        energies.push(found.energy);
        gradients.push(found.gradient);
    }
    let seconds = start.elapsed().as_secs_f64();
    println!(
        "{}",
        serde_json::json!({"seconds": seconds, "energies": energies, "gradients": gradients})
    );
    Ok(())
}
