//! The summary as people read it.

use std::fmt::{self, Display, Formatter};

use afirhost_search::Ending;

use super::Summary;
use super::species::{Share, SpeciesSummary};
use crate::output::duration;

/// A smaller yield prints as zero.
const VISIBLE_YIELD: f64 = 5e-5;
/// How many species are listed for their yield or their low route.
const LEADING_ROWS: usize = 12;
/// How many more are listed as the best of a set of molecules that is not shown yet.
const OTHER_PRODUCTS: usize = 8;

impl Summary {
    /// The species worth a row, the highest yield first, and the lowest route among the rest.
    fn rows(&self) -> Vec<&SpeciesSummary> {
        let best_yield = |species: &SpeciesSummary| {
            species
                .share
                .yields
                .iter()
                .copied()
                .fold(VISIBLE_YIELD, f64::max)
        };
        let top = |species: &SpeciesSummary| species.route.highest_top_kj_mol;
        let mut ranked: Vec<_> = self.species.iter().collect();
        ranked.sort_by(|a, b| {
            best_yield(b)
                .total_cmp(&best_yield(a))
                .then(top(a).total_cmp(&top(b)))
        });
        let mut chosen: Vec<_> = ranked.iter().take(LEADING_ROWS).copied().collect();
        for &species in &ranked {
            if chosen.len() < LEADING_ROWS + OTHER_PRODUCTS
                && chosen
                    .iter()
                    .all(|shown| shown.molecules != species.molecules)
            {
                chosen.push(species);
            }
        }
        ranked.retain(|species| {
            chosen
                .iter()
                .any(|shown| shown.route.species.contains(&species.id))
        });
        ranked
    }

    fn write_share(&self, out: &mut Formatter<'_>, label: &str, share: &Share) -> fmt::Result {
        write!(out, "{label:>5}")?;
        for fraction in &share.yields {
            write!(out, " {:>8.2}", 100.0 * fraction)?;
        }
        let shown = self
            .temperatures
            .iter()
            .position(|&temperature| temperature == self.route_temperature)
            .unwrap_or(0);
        write!(
            out,
            " {:>8.1}{}",
            share.free_energies_kj_mol[shown],
            self.mark(share.free_energy_estimated)
        )
    }

    fn mark(&self, is_estimated: bool) -> char {
        if is_estimated && self.hessians > 0 {
            '~'
        } else {
            ' '
        }
    }

    fn write_species(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let rows = self.rows();
        let width = rows
            .iter()
            .map(|species| species.share.structure.len())
            .max()
            .unwrap_or(0)
            .max("Structure".len());
        writeln!(
            out,
            "\nYields in % after {}; energies in kJ/mol.",
            duration(self.time_s)
        )?;
        write!(out, "   Id")?;
        for temperature in &self.temperatures {
            write!(out, " {:>8}", format!("{temperature:.0} K"))?;
        }
        let level = if self.hessians > 0 { "ΔG" } else { "ΔE" };
        writeln!(
            out,
            " {level:>8}  Barrier   {:<width$}  Lowest route",
            "Structure"
        )?;
        for SpeciesSummary {
            id,
            share,
            route,
            stereoisomers,
            ..
        } in &rows
        {
            self.write_share(out, &id.to_string(), share)?;
            let steps: Vec<_> = route.species.iter().map(usize::to_string).collect();
            if *id == 0 {
                writeln!(out, "{:11}{:<width$}  reactants", "", share.structure)?;
            } else {
                let (barrier, mark) = (
                    route.highest_barrier_kj_mol,
                    self.mark(route.barrier_estimated),
                );
                writeln!(
                    out,
                    " {barrier:>7.1}{mark}  {:<width$}  {}",
                    share.structure,
                    steps.join(" > ")
                )?;
            }
            for stereoisomer in stereoisomers.iter().filter(|_| stereoisomers.len() > 1) {
                self.write_share(out, "", stereoisomer)?;
                writeln!(out, "{:13}{}", "", stereoisomer.structure)?;
            }
        }
        write!(
            out,
            "\n{} of {} species shown. Barrier: the highest climb on the route, from path tops, not verified saddles.",
            rows.len(),
            self.species.len()
        )?;
        if self.hessians > 0 {
            write!(
                out,
                "\nFree energies at {:.0} K from {} Hessians; ~ marks an estimated thermal correction.",
                self.route_temperature, self.hessians
            )
        } else {
            write!(
                out,
                "\nThere are no Hessians, so electronic energies stand in for free energies."
            )
        }
    }
}

impl Display for Summary {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let ending = match self.ending {
            Some(Ending::MaxPaths) => "stopped at max_paths",
            Some(Ending::MaxTime) => "stopped at max_time",
            Some(Ending::Converged) => "converged",
            Some(Ending::Exhausted) => "no move is left to try",
            None => "still running, or interrupted",
        };
        writeln!(out, "Method   {}", self.method)?;
        writeln!(
            out,
            "Search   {} paths, {} gradients, {}; {ending}",
            self.paths,
            self.gradients,
            duration(self.wall_seconds)
        )?;
        for (reason, count) in &self.failed_paths {
            writeln!(out, "Failed   {count}: {reason}")?;
        }
        write!(
            out,
            "Network  {} species, {} EQs, {} edges",
            self.species.len(),
            self.eqs,
            self.edges
        )?;
        if self.species.is_empty() {
            return Ok(());
        }
        writeln!(out)?;
        self.write_species(out)
    }
}
