//! Adding to a run. Each method is one transaction.

use afirhost_search::{JobResult, Merge, Progress};

use crate::columns::{Array, Json};
use crate::facts::{Fact, Usage};
use crate::networks::Layer;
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
        Layer::Search.write(
            &change,
            &progress.network,
            merge.new_eqs.clone(),
            merge.edges.iter().copied(),
        )?;
        for index in merge.new_plans.clone() {
            change
                .prepare_cached("INSERT INTO jobs (id, plan) VALUES (?, ?)")?
                .execute((index + 1, Json(&progress.plans[index])))?;
        }
        if merge.has_new_survey {
            Fact::Survey.set(&change, &progress.survey)?;
        }
        Fact::Usage.set(&change, usage)?;
        // What was refined describes a smaller network. Its calculations stay, to be used again.
        Fact::Closure.set(&change, ())?;
        Fact::Level.set(&change, ())?;
        Ok(change.commit()?)
    }
}
