//! `afirhost export`: a run's structures in forms that other tools read.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use afirhost_network::Site;
use afirhost_sdk::units::EV_PER_HARTREE;
use afirhost_store::Reader;
use serde_json::{Value, json};

use super::structure::extxyz::{self, structure_json};
use crate::args::Common;
use crate::config::Settings;
use crate::failure::{Failure, Result};
use crate::results::Results;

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

pub fn run(args: &Args, common: &Common) -> Result<()> {
    let store = Reader::open(&args.run)?;
    let config = Settings::read_over(common, store.reporting()?)?.kinetics;
    let (results, method) = (Results::load(&store, &config)?, store.method()?);
    let (network, jobs) = (&results.network, 0..store.records()?.len());
    let system = network.system();
    let mut out = BufWriter::<Box<dyn Write>>::new(match &args.out {
        Some(path) => Box::new(extxyz::create(path, args.force)?),
        None => Box::new(io::stdout().lock()),
    });
    match (args.format, args.paths) {
        (Format::Json, false) => {
            writeln!(out, "{}", network_json(&results, &method)).map_err(Failure::output)?
        }
        (Format::Extxyz, false) => {
            network_extxyz(&mut out, &results, &method).map_err(Failure::output)?
        }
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
                        Format::Extxyz => extxyz::write(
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

fn network_json(results: &Results, method: &str) -> Value {
    let Results {
        network,
        corrections,
        ..
    } = results;
    let system = network.system();
    let wavenumbers = |site: Option<Site>| {
        let modes = corrections.modes(network, site?)?;
        Some(
            modes
                .reaction_wavenumber
                .iter()
                .chain(&modes.vibrations.wavenumbers)
                .copied()
                .collect::<Vec<_>>(),
        )
    };
    let second_level = |site: Option<Site>| {
        let site = site?;
        let (method, recomputed) = results.recomputed(site)?;
        let positions = recomputed
            .positions
            .as_deref()
            .unwrap_or(network.structure(site).1);
        Some(structure_json(
            json!({ "method": method }),
            system,
            recomputed.energy,
            positions,
        ))
    };
    let eqs = network.eqs().iter().enumerate().map(|(id, eq)| {
        let name = eq.conformation.name();
        let labels = json!({
            "id": id,
            "species": eq.species,
            "structure": name.structure,
            "stereoisomer": name.stereoisomer,
            "molecules": name.molecules,
            "path": eq.job,
            "wavenumbers": wavenumbers(Some(Site::Eq(id))),
            "second_level": second_level(Some(Site::Eq(id))),
        });
        structure_json(labels, system, eq.energy, &eq.positions)
    });
    let edges = network.edges().iter().enumerate().map(|(id, edge)| {
        let (energy, positions) = network.highest_point(edge);
        let labels = json!({
            "id": id,
            "from": edge.from,
            "to": edge.to,
            "evidence": edge.evidence.name(),
            "converged": edge.converged,
            "path": edge.job,
            "wavenumbers": wavenumbers(network.top_site(id)),
            "second_level": second_level(network.top_site(id)),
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

fn network_extxyz(out: &mut impl Write, results: &Results, method: &str) -> io::Result<()> {
    let network = &results.network;
    let mut write = |labels: String, site: Option<Site>, (energy, positions)| {
        let mut labels = format!("{labels} method={}", json!(method));
        if let Some((method, recomputed)) = site.and_then(|site| results.recomputed(site)) {
            labels += &format!(
                " second_level_method={} second_level_energy={:.8}",
                json!(method),
                recomputed.energy * EV_PER_HARTREE
            );
        }
        extxyz::write(out, &labels, network.system(), energy, positions, None)
    };
    for (id, eq) in network.eqs().iter().enumerate() {
        let labels = format!(
            "kind=eq id={id} species={} structure=\"{}\"",
            eq.species,
            eq.conformation.name().structure
        );
        write(labels, Some(Site::Eq(id)), (eq.energy, &eq.positions[..]))?;
    }
    for (id, edge) in network.edges().iter().enumerate() {
        let labels = format!(
            "kind=edge id={id} from={} to={} evidence={}",
            edge.from,
            edge.to,
            edge.evidence.name()
        );
        write(labels, network.top_site(id), network.highest_point(edge))?;
    }
    Ok(())
}
