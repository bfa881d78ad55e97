//! The summary as people read it.

use std::fmt::{self, Display, Formatter};

use afirhost_search::Ending;

use super::Summary;
use super::species::{Share, SpeciesSummary};
use crate::output::{counted, duration, stated_time};

/// A smaller yield prints as zero.
const VISIBLE_YIELD: f64 = 5e-5;
/// How many products are listed for their yield or their low route.
const LEADING_ROWS: usize = 12;
/// How many more are listed as the best of a set of molecules that is not shown yet.
const OTHER_PRODUCTS: usize = 6;
/// So many of the first products have their route spelt out.
const ROUTES: usize = 6;

/// An energy column: the value, then a mark if it is estimated.
fn energy(kj_mol: f64, is_estimated: bool) -> String {
    format!("{kj_mol:.1}{}", if is_estimated { '~' } else { ' ' })
}

impl Summary {
    /// The species but the reactants: the highest yield first, and the lowest route among the rest.
    fn ranked_products(&self) -> Vec<&SpeciesSummary> {
        let best_yield = |species: &SpeciesSummary| {
            let yields = species.share.yields.iter().copied();
            yields.fold(VISIBLE_YIELD, f64::max)
        };
        let top = |species: &SpeciesSummary| species.route.highest_top_kj_mol;
        let mut ranked: Vec<_> = self.species.iter().skip(1).collect();
        ranked.sort_by(|a, b| {
            best_yield(b)
                .total_cmp(&best_yield(a))
                .then(top(a).total_cmp(&top(b)))
        });
        ranked
    }

    /// The reactants, the products worth a row, and the species that the routes shown pass.
    fn rows<'a>(&'a self, ranked: &[&'a SpeciesSummary]) -> Vec<&'a SpeciesSummary> {
        let mut rows = vec![&self.species[0]];
        let mut others = 0;
        for (rank, &species) in ranked.iter().enumerate() {
            let mut routes = ranked.iter().take(ROUTES).map(|it| &it.route.species);
            if rank < LEADING_ROWS || routes.any(|route| route.contains(&species.id)) {
                rows.push(species);
            } else if others < OTHER_PRODUCTS
                && rows.iter().all(|row| row.molecules != species.molecules)
            {
                rows.push(species);
                others += 1;
            }
        }
        rows
    }

    fn write_row(
        &self,
        out: &mut Formatter<'_>,
        id: &str,
        share: &Share,
        [barrier, verified]: [&str; 2],
    ) -> fmt::Result {
        write!(out, "{id:>5}")?;
        for fraction in &share.yields {
            write!(out, " {:>7.2}", 100.0 * fraction)?;
        }
        let shown = self
            .temperatures
            .iter()
            .position(|&temperature| temperature == self.route_temperature)
            .unwrap_or(0);
        let level = energy(
            share.free_energies_kj_mol[shown],
            share.free_energy_estimated,
        );
        writeln!(
            out,
            " {level:>8} {barrier:>8} {verified:>8}  {}",
            share.structure
        )
    }

    fn write_species(&self, out: &mut Formatter<'_>, rows: &[&SpeciesSummary]) -> fmt::Result {
        writeln!(
            out,
            "\nYields in % after {}; energies in kJ/mol. Species 0 is the reactants.",
            stated_time(self.time_s)
        )?;
        write!(out, "   Id")?;
        for temperature in &self.temperatures {
            write!(out, " {:>7}", format!("{temperature:.0} K"))?;
        }
        let level = if self.hessians > 0 { "ΔG" } else { "ΔE" };
        writeln!(out, " {level:>7}  Barrier  Verified  Structure")?;
        for species in rows {
            let route = &species.route;
            let barrier = match species.id {
                0 => String::new(),
                _ => energy(route.highest_barrier_kj_mol, route.barrier_estimated),
            };
            let least = species
                .verified_shares
                .iter()
                .flatten()
                .copied()
                .reduce(f64::min);
            let verified = least
                .map(|share| format!("{:.1}", 100.0 * share))
                .unwrap_or_default();
            self.write_row(
                out,
                &species.id.to_string(),
                &species.share,
                [&barrier, &verified],
            )?;
            for stereoisomer in &species.stereoisomers {
                if species.stereoisomers.len() > 1
                    || stereoisomer.structure != species.share.structure
                {
                    self.write_row(out, "·", stereoisomer, ["", ""])?;
                }
            }
        }
        Ok(())
    }

    fn write_legend(&self, out: &mut Formatter<'_>, rows: usize) -> fmt::Result {
        writeln!(out, "\n{rows} of {} species shown.", self.species.len())?;
        if self.species.len() > 1 {
            writeln!(
                out,
                "Barrier: the route's highest climb.\n\
                 Verified: the % of a product's flux that crosses only verified saddles and barrierless steps."
            )?;
        }
        if self.hessians > 0 {
            write!(
                out,
                "Free energies at {:.0} K from {}; ~ marks an estimate.",
                self.route_temperature,
                counted(self.hessians, "Hessian")
            )
        } else {
            write!(
                out,
                "There are no Hessians, so electronic energies stand in for free energies."
            )
        }
    }
}

fn write_routes(out: &mut Formatter<'_>, ranked: &[&SpeciesSummary]) -> fmt::Result {
    if !ranked.is_empty() {
        writeln!(out, "\n   To  Lowest route")?;
    }
    for species in ranked.iter().take(ROUTES) {
        let steps: Vec<_> = species.route.species.iter().map(usize::to_string).collect();
        writeln!(out, "{:>5}  {}", species.id, steps.join(" > "))?;
    }
    Ok(())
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
        write!(out, "Method   {}", self.method)?;
        if let Some(level) = &self.second_level {
            write!(
                out,
                ", with {level} for {}",
                counted(self.second_level_structures, "structure")
            )?;
        }
        writeln!(
            out,
            "{}",
            if self.tunnelling {
                "; Wigner tunnelling"
            } else {
                ""
            }
        )?;
        if let Some(changes) = &self.input_bond_changes {
            writeln!(out, "Note     {changes}")?;
        }
        writeln!(
            out,
            "Search   {}, {} gradients, {}; {ending}",
            counted(self.paths, "path"),
            self.gradients,
            duration(self.wall_seconds)
        )?;
        for (noun, failures) in [
            ("path", &self.failed_paths),
            ("refinement", &self.failed_refinements),
        ] {
            for (reason, &count) in failures {
                writeln!(out, "Failed   {}: {reason}", counted(count, noun))?;
            }
        }
        write!(
            out,
            "Network  {} species, {}, {} ({} with a verified saddle, {} barrierless)",
            self.species.len(),
            counted(self.eqs, "EQ"),
            counted(self.edges, "edge"),
            self.saddles,
            self.barrierless_edges
        )?;
        if self.species.is_empty() {
            return Ok(());
        }
        writeln!(out)?;
        let ranked = self.ranked_products();
        let rows = self.rows(&ranked);
        self.write_species(out, &rows)?;
        write_routes(out, &ranked)?;
        self.write_legend(out, rows.len())?;
        if !self.doubts.is_empty() {
            write!(out, "\n\nCaution")?;
        }
        self.doubts
            .iter()
            .try_for_each(|doubt| write!(out, "\n- {doubt}"))
    }
}
