//! `afirhost export`: a run's structures in forms that other tools read.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use afirhost_network::{Network, System};
use afirhost_sdk::elements::symbol;
use afirhost_sdk::units::{ANGSTROM_PER_BOHR, EV_PER_HARTREE};
use afirhost_store::{Reader, is_file_of_a_run};
use serde_json::{Value, json};

use crate::failure::{Failure, Place, Result};

#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    run: PathBuf,
    #[arg(long, value_enum, default_value = "json")]
    format: Format,
    /// Write to this file [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Overwrite the file if it exists
    #[arg(long)]
    force: bool,
    /// Export the geometries along every path, with their gradients, in place of EQs and tops
    #[arg(long)]
    paths: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Energies in hartree
    Json,
    /// Extended XYZ as ASE reads it: energies in eV, forces in eV/Å
    Extxyz,
}

pub fn run(args: &Args) -> Result<()> {
    if let Some(path) = args.out.as_ref().filter(|path| is_file_of_a_run(path)) {
        return Err(Failure::new("the file belongs to a run")
            .fix("choose another name")
            .at(Place::whole(path.display())));
    }
    let store = Reader::open(&args.run)?;
    let (progress, method) = (store.progress()?, store.method()?);
    let (network, jobs) = (&progress.network, 0..progress.records.len());
    let system = network.system();
    let mut out = BufWriter::new(destination(args)?);
    match (args.format, args.paths) {
        (Format::Json, false) => {
            writeln!(out, "{}", network_json(network, &method)).map_err(Failure::output)?
        }
        (Format::Extxyz, false) => network_extxyz(&mut out, network).map_err(Failure::output)?,
        (format, true) => {
            for job in jobs {
                for frame in store.frames(job)? {
                    let written = match format {
                        Format::Json => {
                            let labels = json!({ "path": job, "gradient": frame.gradient.as_chunks::<3>().0 });
                            writeln!(
                                out,
                                "{}",
                                structure_json(labels, system, frame.energy, &frame.positions)
                            )
                        }
                        Format::Extxyz => extxyz(
                            &mut out,
                            &format!("kind=path path={job}"),
                            system,
                            frame.energy,
                            &frame.positions,
                            Some(&frame.gradient),
                        ),
                    };
                    written.map_err(Failure::output)?;
                }
            }
        }
    }
    out.flush().map_err(Failure::output)
}

fn destination(args: &Args) -> Result<Box<dyn Write>> {
    let Some(path) = &args.out else {
        return Ok(Box::new(io::stdout().lock()));
    };
    let file = if args.force {
        File::create(path)
    } else {
        File::create_new(path)
    };
    let failure = match file {
        Ok(file) => return Ok(Box::new(file)),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            Failure::new("the file exists").fix("choose another name, or add --force")
        }
        Err(error) => Failure::new(format!("cannot write it: {error}")),
    };
    Err(failure.at(Place::whole(path.display())))
}

/// Adds a structure's keys to `labels`.
fn structure_json(mut labels: Value, system: &System, energy: f64, positions: &[f64]) -> Value {
    labels["energy"] = json!(energy);
    labels["symbols"] = system
        .atomic_numbers
        .iter()
        .map(|&number| symbol(number))
        .collect();
    labels["positions_angstrom"] = positions
        .as_chunks::<3>()
        .0
        .iter()
        .map(|atom| json!(atom.map(|x| x * ANGSTROM_PER_BOHR)))
        .collect();
    labels
}

fn network_json(network: &Network, method: &str) -> Value {
    let system = network.system();
    let eqs = network.eqs().iter().enumerate().map(|(id, eq)| {
        let name = eq.conformation.name();
        let labels = json!({
            "id": id,
            "species": eq.species,
            "structure": name.structure,
            "stereoisomer": name.stereoisomer,
            "molecules": name.molecules,
            "path": eq.job,
        });
        structure_json(labels, system, eq.energy, &eq.positions)
    });
    let edges = network.edges().iter().enumerate().map(|(id, edge)| {
        let (energy, positions) = network.highest_point(edge);
        let labels = json!({
            "id": id,
            "from": edge.from,
            "to": edge.to,
            "evidence": edge.evidence().name(),
            "converged": edge.converged,
            "path": edge.job,
        });
        structure_json(labels, system, energy, positions)
    });
    json!({
        "method": method,
        "charge": system.charge,
        "multiplicity": system.multiplicity,
        "eqs": eqs.collect::<Value>(),
        "edges": edges.collect::<Value>(),
    })
}

fn network_extxyz(out: &mut impl Write, network: &Network) -> io::Result<()> {
    for (id, eq) in network.eqs().iter().enumerate() {
        let labels = format!(
            "kind=eq id={id} species={} structure=\"{}\"",
            eq.species,
            eq.conformation.name().structure
        );
        extxyz(
            out,
            &labels,
            network.system(),
            eq.energy,
            &eq.positions,
            None,
        )?;
    }
    for (id, edge) in network.edges().iter().enumerate() {
        let labels = format!(
            "kind=edge id={id} from={} to={} evidence={}",
            edge.from,
            edge.to,
            edge.evidence().name()
        );
        let (energy, positions) = network.highest_point(edge);
        extxyz(out, &labels, network.system(), energy, positions, None)?;
    }
    Ok(())
}

fn extxyz(
    out: &mut impl Write,
    labels: &str,
    system: &System,
    energy: f64,
    positions: &[f64],
    gradient: Option<&[f64]>,
) -> io::Result<()> {
    let System {
        atomic_numbers,
        charge,
        multiplicity,
        ..
    } = system;
    let forces = if gradient.is_some() {
        ":forces:R:3"
    } else {
        ""
    };
    writeln!(out, "{}", atomic_numbers.len())?;
    writeln!(
        out,
        "Properties=species:S:1:pos:R:3{forces} {labels} energy={:.8} charge={charge} multiplicity={multiplicity} pbc=\"F F F\"",
        energy * EV_PER_HARTREE
    )?;
    for (atom, &number) in atomic_numbers.iter().enumerate() {
        write!(out, "{:<2}", symbol(number))?;
        let place = positions[3 * atom..][..3]
            .iter()
            .map(|x| x * ANGSTROM_PER_BOHR);
        let force = gradient
            .iter()
            .flat_map(|gradient| &gradient[3 * atom..][..3])
            .map(|slope| -slope * EV_PER_HARTREE / ANGSTROM_PER_BOHR);
        for value in place.chain(force) {
            write!(out, " {value:14.8}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
