//! The layer on top of a search: its calculations, and the network that they give.

use afirhost_network::{Corrections, Key};
use afirhost_search::{Cost, Ending, Failure, Finding, Kind, Outcome, Refined};
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use crate::columns::Json;
use crate::facts::{Fact, Usage};
use crate::networks::Layer;
use crate::{Reader, Result, Writer};

/// A second level of theory, as `afirhost refine` last left it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Level {
    /// The calculator and what it did, in words.
    pub method: String,
    /// Names its calculations: equal for the same calculator and the same kind of work.
    pub fingerprint: String,
    /// The structures whose energies are in use, sorted.
    pub structures: Vec<Key>,
    /// The refined network that they were chosen in.
    pub network: Key,
    /// False if something important was left when the budget was spent.
    pub is_complete: bool,
}

/// How a run ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Closure {
    pub(crate) ending: Ending,
    /// The structures whose Hessians are in use, sorted.
    hessians: Vec<Key>,
    is_complete: bool,
}

/// The `kind` column. The energies of each second level are a kind of their own.
fn column(kind: Kind, level: &str) -> &str {
    match kind {
        Kind::Verification => "verification",
        Kind::Hessian => "hessian",
        Kind::Energy => level,
    }
}

impl Reader {
    /// `level` is a [`Level::fingerprint`], which matters for energies alone.
    pub fn recall(&self, kind: Kind, level: &str, key: Key) -> Result<Option<Outcome>> {
        let mut query = self
            .database
            .prepare_cached("SELECT outcome FROM calculations WHERE kind = ? AND key = ?")?;
        Ok(query
            .query_row((column(kind, level), key.0), |row| {
                row.get(0).map(|Json(outcome)| outcome)
            })
            .optional()?)
    }

    /// Of the verifications, the Hessians and the present second level.
    pub fn failed_calculations(&self) -> Result<Vec<Failure>> {
        let level = self.level()?.map(|level| level.fingerprint);
        let query = "SELECT outcome -> 'Err' FROM calculations WHERE failed AND kind IN ('verification', 'hessian', ?)";
        self.rows(query, [level], |row| {
            row.get(0).map(|Json(failure)| failure)
        })
    }

    pub fn level(&self) -> Result<Option<Level>> {
        Ok(Fact::Level.get(&self.database)?.flatten())
    }

    pub(crate) fn closure(&self) -> Result<Option<Closure>> {
        Ok(Fact::Closure.get(&self.database)?.flatten())
    }

    /// The network behind the latest yields, with its Hessians and second level as asked. A run
    /// that has not ended has only the network of its search.
    pub fn refined(&self, with_hessians: bool, level: Option<&Level>) -> Result<Refined> {
        let mut corrections = Corrections::default();
        let Some(closure) = self.closure()? else {
            return Ok(Refined {
                network: self.network(Layer::Search)?,
                corrections,
                is_complete: false,
            });
        };
        let network = self.network(Layer::Refined)?;
        for site in network.sites().filter(|_| with_hessians) {
            let key = network.key(site);
            if closure.hessians.binary_search(&key).is_ok()
                && let Some(Ok(Finding::Modes(modes))) = self.recall(Kind::Hessian, "", key)?
            {
                corrections.add_hessian(&network, site, modes);
            }
        }
        if let Some(level) = level {
            let keys = network.sites().map(|site| network.key(site));
            for key in keys.filter(|key| level.structures.binary_search(key).is_ok()) {
                if let Some(Ok(Finding::Energy(recomputed))) =
                    self.recall(Kind::Energy, &level.fingerprint, key)?
                {
                    corrections.recomputed.insert(key, recomputed);
                }
            }
        }
        Ok(Refined {
            network,
            corrections,
            is_complete: closure.is_complete,
        })
    }
}

impl Writer {
    pub fn keep(
        &self,
        (kind, level, key): (Kind, &str, Key),
        outcome: &Outcome,
        cost: Cost,
        usage: Usage,
    ) -> Result<()> {
        let change = self.database.unchecked_transaction()?;
        change
            .prepare_cached("REPLACE INTO calculations VALUES (?, ?, ?, ?, ?, ?)")?
            .execute((
                column(kind, level),
                key.0,
                outcome.is_err(),
                cost.gradients,
                cost.calculator_seconds,
                Json(outcome),
            ))?;
        Fact::Usage.set(&change, usage)?;
        Ok(change.commit()?)
    }

    /// Marks the run as ended, with the network that its yields rest on.
    pub fn end(&self, ending: Ending, refined: &Refined, usage: Usage) -> Result<()> {
        let change = self.database.unchecked_transaction()?;
        let (network, layer) = (&refined.network, Layer::Refined);
        layer.clear(&change)?;
        layer.write(
            &change,
            network,
            0..network.eqs().len(),
            0..network.edges().len(),
        )?;
        let hessians = refined.corrections.hessian_keys().collect();
        Fact::Closure.set(
            &change,
            Closure {
                ending,
                hessians,
                is_complete: refined.is_complete,
            },
        )?;
        Fact::Usage.set(&change, usage)?;
        Ok(change.commit()?)
    }

    pub fn set_level(&self, level: &Level) -> Result<()> {
        Fact::Level.set(&self.database, level)
    }
}
