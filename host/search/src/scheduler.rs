//! Owns the network, merges results into it and plans the next jobs.

use afirhost_network::{Edge, Network, System};
use afirhost_sdk::units::kj_mol;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::job::{Action, JobResult, KnownEq, Minimum, Plan, Record, Step};
use crate::moves::MoveHistory;
use crate::navigation::Survey;
use crate::opening::Opening;
use crate::settings::{Settings, Stream};
use crate::worker::Task;

/// How many of the start's neighbours a job carries.
const NEIGHBORS_CARRIED: usize = 32;

/// Within a species, an EQ's weight falls by a factor of e over this much energy.
const CONFORMER_ENERGY: f64 = kj_mol(30.0);
/// How many EQs of a species are drawn to compete for one job.
const CONFORMERS_COMPARED: usize = 3;

/// What a search has to keep in order to go on exactly where it stopped.
pub struct Progress {
    pub network: Network,
    /// Of jobs 1 and up, merged or not.
    pub plans: Vec<Plan>,
    /// Of the merged jobs, from job 0.
    pub records: Vec<Record>,
    pub survey: Survey,
}

impl Progress {
    /// Before the first job.
    pub fn new(system: System) -> Self {
        Self {
            network: Network::new(system),
            plans: Vec::new(),
            records: Vec::new(),
            survey: Survey::default(),
        }
    }

    /// The number of paths merged.
    pub fn paths(&self) -> usize {
        self.records.len().saturating_sub(1)
    }
}

/// What merging one job changed in the [`Progress`], besides adding its record.
pub struct Merge {
    pub new_eqs: std::ops::Range<usize>,
    /// New or lowered.
    pub edges: Vec<usize>,
    /// Indices into the plans.
    pub new_plans: std::ops::Range<usize>,
    pub has_new_survey: bool,
}

/// The effort that has gone into an EQ or a species.
#[derive(Clone, Copy)]
struct Effort {
    jobs: u32,
    /// The score of the best move open when the last job was planned there.
    promise: f64,
}

const UNTOUCHED: Effort = Effort {
    jobs: 0,
    promise: 0.5,
};

/// A search in progress.
pub struct Search {
    settings: Settings,
    start: Vec<f64>,
    progress: Progress,
    moves: MoveHistory,
    eq_efforts: Vec<Effort>,
    species_efforts: Vec<Effort>,
}

/// The item with the largest ξ × weight, for ξ uniform in (0, 1), given the weights' logarithms.
fn draw<T>(items: impl Iterator<Item = (T, f64)>, random: &mut ChaCha8Rng) -> Option<T> {
    let drawn =
        items.map(|(item, log_weight)| (item, log_weight + (1.0 - random.random::<f64>()).ln()));
    drawn
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(item, _)| item)
}

impl Search {
    /// Starts from the geometry `start`, or goes on from stored progress.
    pub fn new(settings: Settings, start: Vec<f64>, mut progress: Progress) -> Self {
        let plans = std::mem::take(&mut progress.plans);
        let mut search = Self {
            settings,
            start,
            progress,
            moves: MoveHistory::default(),
            eq_efforts: Vec::new(),
            species_efforts: Vec::new(),
        };
        search.make_room();
        plans.into_iter().for_each(|plan| search.adopt(plan));
        let Progress {
            network,
            plans,
            records,
            ..
        } = &search.progress;
        for (plan, record) in plans.iter().zip(records.iter().skip(1)) {
            if let Action::Move(chosen) = plan.chosen {
                search.moves.note_outcome(network, plan.eq, chosen, record);
            }
        }
        search
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The work for a job, if that is planned yet.
    pub(crate) fn task(&self, job: usize) -> Option<Task> {
        if job == 0 {
            return Some(Task::Settle {
                positions: self.start.clone(),
            });
        }
        let plan = self.progress.plans.get(job - 1)?;
        let known = [(plan.eq, None)]
            .into_iter()
            .chain(plan.neighbors.iter().copied())
            .map(|(index, top)| {
                let eq = &self.progress.network.eqs()[index];
                KnownEq {
                    index,
                    energy: eq.energy,
                    positions: eq.positions.clone(),
                    top,
                }
            });
        Some(Task::Path {
            job,
            chosen: plan.chosen,
            known: known.collect(),
        })
    }

    /// Merges the result of the next job in order, and plans jobs up to a window ahead.
    pub(crate) fn merge(&mut self, result: &JobResult) -> Result<Merge, afirhost_kinetics::Error> {
        let (first_eq, first_plan) = (self.progress.network.eqs().len(), self.progress.plans.len());
        let (edges, reaction_barrier) =
            self.add_steps(result.job, result.steps.as_deref().unwrap_or_default());
        let record = Record {
            failure: result.steps.as_ref().err().cloned(),
            reaction_barrier,
            excursion: result.excursion,
        };
        if let Some(plan) = self.plan(result.job)
            && let (eq, Action::Move(chosen)) = (plan.eq, plan.chosen)
        {
            self.moves
                .note_outcome(&self.progress.network, eq, chosen, &record);
        }
        self.progress.records.push(record);
        self.make_room();

        // Before the queue runs dry, the newest EQs must get their turn.
        let has_new_survey = self.progress.survey.is_due(result.job) || first_plan <= result.job;
        if has_new_survey {
            self.progress
                .survey
                .renew(&self.progress.network, &self.settings, result.job)?;
        }
        while self.progress.plans.len() < result.job + self.settings.window
            && let Some(plan) = self.next_plan()
        {
            self.adopt(plan);
        }
        Ok(Merge {
            new_eqs: first_eq..self.progress.network.eqs().len(),
            edges,
            new_plans: first_plan..self.progress.plans.len(),
            has_new_survey,
        })
    }

    fn plan(&self, job: usize) -> Option<&Plan> {
        self.progress.plans.get(job.checked_sub(1)?)
    }

    /// Returns the edges that changed, and the barrier to the first other species.
    fn add_steps(&mut self, job: usize, steps: &[Step]) -> (Vec<usize>, Option<f64>) {
        let mut previous = self.plan(job).map(|plan| plan.eq);
        let network = &mut self.progress.network;
        let (mut changed, mut reaction_barrier) = (Vec::new(), None);
        for step in steps {
            let to = match &step.end {
                Minimum::Known(index) => *index,
                Minimum::Found { energy, positions } => {
                    network.find_or_add_eq(*energy, positions, job)
                }
            };
            if let Some(from) = previous.replace(to) {
                let edge = Edge {
                    from,
                    to,
                    top: step.top.clone(),
                    evidence: afirhost_network::Evidence::PathTop,
                    converged: step.converged,
                    job,
                };
                if network.changes_species(&edge) {
                    reaction_barrier
                        .get_or_insert(network.highest_point(&edge).0 - network.eqs()[from].energy);
                }
                changed.extend(network.offer_edge(edge));
            }
        }
        (changed, reaction_barrier)
    }

    fn make_room(&mut self) {
        self.eq_efforts
            .resize(self.progress.network.eqs().len(), UNTOUCHED);
        self.species_efforts
            .resize(self.progress.network.species().len(), UNTOUCHED);
    }

    fn adopt(&mut self, plan: Plan) {
        let network = &self.progress.network;
        if let Action::Move(chosen) = plan.chosen {
            self.moves
                .note_planned(network, plan.eq, chosen, &self.settings);
            for effort in [
                &mut self.eq_efforts[plan.eq],
                &mut self.species_efforts[network.eqs()[plan.eq].species],
            ] {
                *effort = Effort {
                    jobs: effort.jobs + 1,
                    promise: plan.promise,
                };
            }
        }
        self.progress.plans.push(plan);
    }

    /// The openings come first, and then the automatic moves.
    fn next_plan(&self) -> Option<Plan> {
        let Progress { network, plans, .. } = &self.progress;
        match Opening::nth(plans.len(), &self.settings, network) {
            Some(opening) => Some(self.plan_at(0, Action::Opening(opening), UNTOUCHED.promise)),
            None if self.settings.automatic => self.next_move(),
            None => None,
        }
    }

    /// Chooses a species, then one of its EQs, then a move. Loose molecules give endless
    /// conformers, so effort is shared between species first.
    fn next_move(&self) -> Option<Plan> {
        let Progress {
            network,
            plans,
            survey,
            ..
        } = &self.progress;
        let random = &mut self.settings.random(plans.len() + 1, Stream::Planning);
        let open_eqs = |species: usize| {
            let eqs = network.species()[species]
                .eqs
                .iter()
                .filter(|&&eq| !self.moves.is_spent(network, eq, &self.settings));
            eqs.filter_map(|&eq| Some((eq, *survey.log_weights.get(eq)?)))
        };
        let species = self
            .species_efforts
            .iter()
            .enumerate()
            .filter_map(|(species, effort)| {
                let log_weight = open_eqs(species)
                    .map(|(_, log_weight)| log_weight)
                    .reduce(f64::max)?;
                Some((
                    species,
                    log_weight + effort.promise.ln() - 0.5 * f64::from(1 + effort.jobs).ln(),
                ))
            });
        let species = draw(species, random)?;
        let eqs = open_eqs(species).map(|(eq, log_weight)| {
            (
                eq,
                log_weight
                    - 0.5 * f64::from(1 + self.eq_efforts[eq].jobs).ln()
                    - network.eqs()[eq].energy / CONFORMER_ENERGY,
            )
        });
        // A few conformers compete, since a pair may be within reach in only some of them.
        let eqs: Vec<_> = eqs.collect();
        let mut candidates: Vec<_> = (0..CONFORMERS_COMPARED)
            .filter_map(|_| draw(eqs.iter().copied(), random))
            .collect();
        candidates.sort_unstable();
        candidates.dedup();
        let moves: Vec<_> = candidates
            .into_iter()
            .flat_map(|eq| {
                self.moves
                    .open_moves(network, eq, &self.settings)
                    .into_iter()
                    .map(move |(chosen, score)| ((eq, chosen), score))
            })
            .collect();
        let promise = moves.iter().map(|&(_, score)| score).fold(0.0, f64::max);
        let (eq, chosen) = draw(
            moves
                .into_iter()
                .map(|(job, score)| (job, 2.0 * score.ln())),
            random,
        )?;
        Some(self.plan_at(eq, Action::Move(chosen), promise))
    }

    fn plan_at(&self, eq: usize, chosen: Action, promise: f64) -> Plan {
        let network = &self.progress.network;
        let neighbors = network.eqs()[eq]
            .edges
            .iter()
            .rev()
            .take(NEIGHBORS_CARRIED)
            .map(|&edge| {
                let edge = &network.edges()[edge];
                (
                    edge.other_end(eq),
                    edge.converged.then(|| network.highest_point(edge).0),
                )
            });
        Plan {
            eq,
            chosen,
            promise,
            neighbors: neighbors.collect(),
        }
    }
}
