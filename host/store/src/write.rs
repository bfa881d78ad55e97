//! Adding to a run. Each method is one transaction.

use afirhost_molecule::Vibrations;
use afirhost_network::{Site, Thermochemistry};
use afirhost_search::{Cost, Ending, Failure, JobResult, Merge, Progress};

use crate::columns::{Array, Json};
use crate::facts::{Fact, Usage};
use crate::{Result, Writer};

impl Writer {
    /// Keeps a result as soon as it arrives, whether or not it can be merged yet.
    pub fn finish_job(&self, result: &JobResult) -> Result<()> {
        let change = self.database.unchecked_transaction()?;
        change
            .prepare_cached("UPDATE jobs SET steps = ?, excursion = ?, gradients = ?, calculator_seconds = ? WHERE id = ?")?
            .execute((Json(&result.steps), result.excursion, result.cost.gradients, result.cost.calculator_seconds, result.job))?;
        for (place, frame) in result.frames.iter().enumerate() {
            change
                .prepare_cached("INSERT INTO frames VALUES (?, ?, ?, ?, ?)")?
                .execute((
                    result.job,
                    place,
                    frame.energy,
                    Array(&frame.positions),
                    Array(&frame.gradient),
                ))?;
        }
        Ok(change.commit()?)
    }

    /// Keeps what merging the latest job changed.
    pub fn merge_job(&self, progress: &Progress, merge: &Merge, usage: Usage) -> Result<()> {
        let change = self.database.unchecked_transaction()?;
        let job = progress.paths();
        change
            .prepare_cached("UPDATE jobs SET steps = NULL, record = ? WHERE id = ?")?
            .execute((Json(&progress.records[job]), job))?;
        for id in merge.new_eqs.clone() {
            let eq = &progress.network.eqs()[id];
            change
                .prepare_cached("INSERT INTO eqs VALUES (?, ?, ?, ?, ?)")?
                .execute((
                    id,
                    eq.job,
                    &eq.conformation.name().structure,
                    eq.energy,
                    Array(&eq.positions),
                ))?;
        }
        for &id in &merge.edges {
            let edge = &progress.network.edges()[id];
            let top = edge.top.as_ref();
            change
                .prepare_cached("REPLACE INTO edges VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?
                .execute((
                    id,
                    edge.job,
                    edge.from,
                    edge.to,
                    edge.converged,
                    top.map(|top| top.energy),
                    top.map(|top| Array(&top.positions)),
                    top.map(|top| Array(&top.tangent)),
                ))?;
        }
        for index in merge.new_plans.clone() {
            change
                .prepare_cached("INSERT INTO jobs (id, plan) VALUES (?, ?)")?
                .execute((index + 1, Json(&progress.plans[index])))?;
        }
        if merge.has_new_survey {
            Fact::Survey.set(&change, &progress.survey)?;
        }
        Fact::Usage.set(&change, usage)?;
        Fact::Ending.set(&change, None::<Ending>)?;
        Ok(change.commit()?)
    }

    pub fn add_hessian(
        &self,
        site: Site,
        vibrations: &std::result::Result<Vibrations, Failure>,
        cost: Cost,
        usage: Usage,
    ) -> Result<()> {
        let change = self.database.unchecked_transaction()?;
        change
            .prepare_cached("INSERT INTO hessians (site, vibrations, gradients, calculator_seconds) VALUES (?, ?, ?, ?)")?
            .execute((Json(site), Json(vibrations), cost.gradients, cost.calculator_seconds))?;
        Fact::Usage.set(&change, usage)?;
        Ok(change.commit()?)
    }

    /// Marks the run as ended, with the Hessians that its yields rest on.
    pub fn end(
        &self,
        ending: Ending,
        thermochemistry: &Thermochemistry,
        usage: Usage,
    ) -> Result<()> {
        let change = self.database.unchecked_transaction()?;
        change.execute("UPDATE hessians SET in_use = 0", [])?;
        for site in thermochemistry.sites() {
            change
                .prepare_cached("UPDATE hessians SET in_use = 1 WHERE site = ?")?
                .execute([Json(site)])?;
        }
        Fact::Usage.set(&change, usage)?;
        Fact::Ending.set(&change, ending)?;
        Ok(change.commit()?)
    }
}
