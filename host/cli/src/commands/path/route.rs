//! A route as a table, as JSON and as structures.

use std::io::{self, Write};

use afirhost_mechanism::{Leg, Proof, highest, is_proven};
use afirhost_molecule::SpeciesName;
use afirhost_network::System;
use afirhost_optimize::Point;
use afirhost_sdk::units::KJ_MOL_PER_HARTREE;
use serde_json::{Value, json};

use crate::commands::structure::extxyz;
use crate::failure::{Failure, Result};
use crate::output::counted;

pub(super) struct Route<'a> {
    system: &'a System,
    /// There is at least one.
    legs: Vec<Leg>,
    gradients: usize,
}

fn evidence(leg: &Leg) -> &'static str {
    match leg.proof {
        Proof::Saddle { .. } => "saddle",
        Proof::Barrierless => "barrierless",
        Proof::PathTop { .. } => "path_top",
    }
}

impl<'a> Route<'a> {
    pub(super) fn new(system: &'a System, legs: Vec<Leg>, gradients: usize) -> Result<Self> {
        if legs.is_empty() {
            return Err(Failure::new("both ends relax to the same minimum").fix(
                "see where each leads with `afirhost opt`; one may not be stable on this surface",
            ));
        }
        Ok(Self {
            system,
            legs,
            gradients,
        })
    }

    fn top(&self) -> &Point {
        let leg = highest(&self.legs).expect("a route has a leg");
        &leg.nodes[leg.top]
    }

    fn is_proven(&self) -> bool {
        is_proven(&self.legs, &self.system.atomic_numbers)
    }

    fn is_reaction(&self, leg: &Leg) -> bool {
        leg.is_reaction(&self.system.atomic_numbers)
    }

    fn name(&self, point: &Point) -> SpeciesName {
        SpeciesName::of(&self.system.atomic_numbers, &point.positions)
    }

    /// Why the route is not verified, if it is not.
    pub(super) fn shortfall(&self, budget: usize) -> Option<Failure> {
        let fix = match self.gradients < budget {
            true => {
                "raise --attempts, or go by way of an intermediate, with one `path` for each half"
            }
            false => "raise --max-gradients",
        };
        let problem =
            "the route is not verified: a reaction or its highest step is only a path top";
        (!self.is_proven()).then(|| Failure::new(problem).fix(fix))
    }

    pub(super) fn table(&self) -> String {
        let start = self.legs[0].first();
        let above = |energy: f64, base: &Point| (energy - base.energy) * KJ_MOL_PER_HARTREE;
        let minimum = |label: &str, point: &Point| {
            let (energy, name) = (above(point.energy, start), self.name(point).stereoisomer);
            format!("\n{label:<9}{energy:>8.1}{:20}{name}", "")
        };
        let mut text = format!(
            "{}, {}. Highest point {:.10} hartree, {:.1} kJ/mol above the start\n{:<9}{:>8}{:>9}{:>9}",
            counted(self.legs.len(), "step"),
            counted(self.gradients, "gradient"),
            self.top().energy,
            above(self.top().energy, start),
            "kJ/mol",
            "Energy",
            "Barrier",
            "Reverse",
        );
        text += &minimum("start", start);
        for (number, leg) in (1..).zip(&self.legs) {
            let [energy, barrier, reverse] =
                [start, leg.first(), leg.last()].map(|base| above(leg.height(), base));
            text += &format!(
                "\n  step {number:<2}{energy:>8.1}{barrier:>9.1}{reverse:>9.1}    {}{}{}",
                evidence(leg).replace('_', " "),
                if leg.is_converged() {
                    ""
                } else {
                    " (upper bound)"
                },
                if self.is_reaction(leg) {
                    ""
                } else {
                    ", between conformers"
                },
            );
            text += &minimum(
                if number == self.legs.len() {
                    "end"
                } else {
                    "minimum"
                },
                leg.last(),
            );
        }
        text
    }

    pub(super) fn json(&self) -> Value {
        let structure = |labels, point: &Point| {
            extxyz::structure_json(labels, self.system, point.energy, &point.positions)
        };
        let minimum = |point: &Point| structure(json!(self.name(point)), point);
        let step = |leg: &Leg| {
            let mut labels = json!({
                "evidence": evidence(leg),
                "converged": leg.is_converged(),
                "reaction": self.is_reaction(leg),
                "barrier": leg.height() - leg.first().energy,
                "reverse_barrier": leg.height() - leg.last().energy,
            });
            if let Proof::Saddle { mode } = &leg.proof {
                labels["mode"] = json!(mode.as_chunks::<3>().0);
            }
            structure(labels, &leg.nodes[leg.top])
        };
        let minima = [self.legs[0].first()]
            .into_iter()
            .chain(self.legs.iter().map(Leg::last));
        let labels = json!({
            "converged": self.is_proven(),
            "gradients": self.gradients,
            "minima": minima.map(minimum).collect::<Value>(),
            "steps": self.legs.iter().map(step).collect::<Value>(),
        });
        structure(labels, self.top())
    }

    /// Writes the minima and tops in order, and with `all_points` everything between them.
    pub(super) fn write(
        &self,
        out: &mut impl Write,
        reaction: usize,
        all_points: bool,
    ) -> io::Result<()> {
        for (step, leg) in (1..).zip(&self.legs) {
            for (index, node) in leg.nodes.iter().enumerate().skip(usize::from(step > 1)) {
                let kind = match index {
                    _ if index == 0 || index + 1 == leg.nodes.len() => "minimum",
                    _ if index == leg.top => evidence(leg),
                    _ if all_points => "path",
                    _ => continue,
                };
                let labels = format!("reaction={reaction} step={step} kind={kind}");
                extxyz::write(
                    out,
                    &labels,
                    self.system,
                    node.energy,
                    &node.positions,
                    Some(&node.gradient),
                )?;
            }
        }
        out.flush()
    }
}
