//! The densely linked states that exact elimination leaves behind, solved by iteration.

use crate::Error;
use crate::factor::{Direction, Factor};
use crate::graph::{Link, RateGraph};
use crate::vector::{absolute_dot, absolute_max, add_scaled, dot};

/// Links are slowed to this multiple of their ends' way to ground. They stay in equilibrium, and
/// their net flux, a difference of two gross fluxes, keeps six digits.
const FASTEST_LINK: f64 = 1e10;
const DIRECTIONS_KEPT: usize = 30;
const MOST_ITERATIONS: usize = 600;

/// When an iterative solve may stop. Both errors are measured by [`Direction::norm`].
#[derive(Clone, Copy)]
pub(crate) struct Tolerance {
    /// For the populations, as the preconditioner estimates their error.
    pub populations: f64,
    /// For the imbalance of the fluxes, which is also a strict bound on the error of the populations.
    pub fluxes: f64,
}

/// The kernel's states are numbered by their position in `states`, fewest neighbours first.
pub(crate) struct Kernel {
    states: Vec<usize>,
    capacities: Vec<f64>,
    /// Each link once, slowed, with the state that holds it.
    links: Vec<(u32, Link)>,
    /// The same links at their true speed.
    true_links: Vec<Link>,
    preconditioner: Factor,
}

impl Kernel {
    /// Takes the `states` that are left in `graph`.
    pub fn new(mut graph: RateGraph, mut states: Vec<usize>) -> Self {
        states.sort_by_cached_key(|&state| graph.links(state).len());
        let mut positions = vec![0; graph.state_count()];
        for (position, &state) in (0..).zip(&states) {
            positions[state] = position;
        }
        let capacities: Vec<f64> = states.iter().map(|&state| graph.capacity(state)).collect();
        let degrees = states.iter().map(|&state| graph.links(state).len());
        let mut sampled = RateGraph::new(capacities.clone(), degrees);
        let (mut links, mut true_links) = (Vec::new(), Vec::new());
        for &state in &states {
            for link in graph.links(state).iter().filter(|link| link.to() > state) {
                true_links.push(*link);
                let link = Link {
                    to: positions[link.to()],
                    ..slowed(*link)
                };
                links.push((positions[state], link));
                sampled.connect_at_first(positions[state] as usize, link);
            }
        }
        let mut preconditioner = Factor::default();
        let mut draw = 0.0;
        for position in 0..states.len() {
            let inverse = sampled.inverse_pivot(position);
            let mut links = preconditioner.eliminate(&mut sampled, position, inverse);
            join_sampled(&mut sampled, &mut links, inverse, &mut draw);
        }
        Self {
            states,
            capacities,
            links,
            true_links,
            preconditioner,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    /// Whether any link was slowed to [`FASTEST_LINK`].
    pub fn is_slowed(&self) -> bool {
        self.true_links.iter().any(|link| link.out > FASTEST_LINK)
    }

    /// Each link as (state that holds it, link, net flux along it), numbered as in the whole network.
    pub fn fluxes(&self, potentials: &[f64]) -> impl Iterator<Item = (usize, Link, f64)> {
        self.links
            .iter()
            .zip(&self.true_links)
            .map(|(&(from, link), &true_link)| {
                let from = self.states[from as usize];
                (
                    from,
                    true_link,
                    net_flux(link, potentials[from], potentials[true_link.to()]),
                )
            })
    }

    /// Turns the kernel's entries of `values` from injected populations into potentials.
    ///
    /// Generalised conjugate residuals (Eisenstat, Elman and Schultz, SIAM J. Numer. Anal. 1983,
    /// 20, 345). The residual is the population not yet placed.
    pub fn solve(
        &self,
        values: &mut [f64],
        tolerance: Tolerance,
        way: Direction,
    ) -> Result<(), Error> {
        let mut residual: Vec<f64> = self.states.iter().map(|&state| values[state]).collect();
        let mut potentials = vec![0.0; residual.len()];
        let mut directions: Vec<(Vec<f64>, Vec<f64>)> = Vec::new();
        for iteration in 0.. {
            let error = way.norm(&residual);
            let mut direction = self.approximate_potentials(residual.clone(), way);
            let estimate = || match way {
                Direction::Forward => absolute_dot(&self.capacities, &direction),
                Direction::Backward => absolute_max(&direction),
            };
            if error <= tolerance.fluxes && estimate() <= tolerance.populations {
                // The preconditioner conserves population, so this places all that was left.
                add_scaled(&mut potentials, 1.0, &direction);
                break;
            }
            if iteration == MOST_ITERATIONS {
                return Err(Error::NotConverged { error });
            }
            if directions.len() == DIRECTIONS_KEPT {
                directions.clear();
            }
            let mut image = self.injections(&direction, way);
            for (earlier, earlier_image) in &directions {
                let overlap = dot(&image, earlier_image);
                add_scaled(&mut image, -overlap, earlier_image);
                add_scaled(&mut direction, -overlap, earlier);
            }
            let scale = 1.0 / dot(&image, &image).sqrt();
            image
                .iter_mut()
                .chain(&mut direction)
                .for_each(|value| *value *= scale);
            let length = dot(&residual, &image);
            add_scaled(&mut potentials, length, &direction);
            add_scaled(&mut residual, -length, &image);
            directions.push((direction, image));
        }
        for (&state, potential) in self.states.iter().zip(potentials) {
            values[state] = potential;
        }
        Ok(())
    }

    fn approximate_potentials(&self, mut injections: Vec<f64>, way: Direction) -> Vec<f64> {
        self.preconditioner.hand_on(&mut injections, way);
        self.preconditioner.substitute(&mut injections, way);
        injections
    }

    /// What must be injected to hold `potentials`. Each link's flux is computed once for both
    /// ends, so its rounding error only moves population between two states in equilibrium.
    fn injections(&self, potentials: &[f64], way: Direction) -> Vec<f64> {
        let mut injections: Vec<f64> = self
            .capacities
            .iter()
            .zip(potentials)
            .map(|(c, u)| c * u)
            .collect();
        for &(from, link) in &self.links {
            let (here, there) = (potentials[from as usize], potentials[link.to()]);
            let (leaving, arriving) = match way {
                Direction::Forward => (net_flux(link, here, there), net_flux(link, here, there)),
                Direction::Backward => (link.out * (here - there), link.back * (here - there)),
            };
            injections[from as usize] += leaving;
            injections[link.to()] -= arriving;
        }
        injections
    }
}

fn slowed(link: Link) -> Link {
    let scale = (FASTEST_LINK / link.out.max(link.back)).min(1.0);
    Link {
        out: link.out * scale,
        back: link.back * scale,
        ..link
    }
}

fn net_flux(link: Link, here: f64, there: f64) -> f64 {
    link.out * here - link.back * there
}

/// Joins a removed state's neighbours by a tree whose mean is the exact result: each to one more
/// strongly linked neighbour, drawn by conductance (Gao, Kyng and Spielman, arXiv:2303.00709).
/// The draws are the multiples of the golden ratio modulo one, so results repeat to the bit.
fn join_sampled(graph: &mut RateGraph, links: &mut [Link], inverse_pivot: f64, draw: &mut f64) {
    const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
    links.sort_unstable_by(|a, b| b.out.total_cmp(&a.out).then(a.to.cmp(&b.to)));
    let mut running_sums: Vec<f64> = Vec::with_capacity(links.len());
    for link in links.iter() {
        let stronger = running_sums.last().copied().unwrap_or(0.0);
        if stronger > 0.0 {
            *draw = (*draw + GOLDEN_RATIO).fract();
            let chosen = links[running_sums.partition_point(|&sum| sum < *draw * stronger)];
            let bypass = link.bypass(chosen, inverse_pivot);
            let weight = stronger / chosen.out;
            graph.connect_at_first(
                link.to(),
                Link {
                    out: bypass.out * weight,
                    back: bypass.back * weight,
                    ..bypass
                },
            );
        }
        running_sums.push(stronger + link.out);
    }
}
