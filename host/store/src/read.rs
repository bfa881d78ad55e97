//! Reading a run.

use afirhost_optimize::Point;
use afirhost_search::{Cost, Ending, JobResult, Plan, Progress, Record, Survey};
use rusqlite::{Params, Row};

use crate::columns::{Array, Json};
use crate::facts::{Fact, Identity, Usage};
use crate::networks::Layer;
use crate::{Reader, Result};

pub(crate) fn array(row: &Row, column: &str) -> rusqlite::Result<Vec<f64>> {
    row.get(column).map(|Array(values)| values)
}

fn json<T: serde::de::DeserializeOwned>(row: &Row, column: &str) -> rusqlite::Result<T> {
    row.get(column).map(|Json(value)| value)
}

fn cost(row: &Row) -> rusqlite::Result<Cost> {
    Ok(Cost {
        gradients: row.get("gradients")?,
        calculator_seconds: row.get("calculator_seconds")?,
    })
}

impl Reader {
    pub(crate) fn rows<T>(
        &self,
        query: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self
            .database
            .prepare_cached(query)?
            .query_map(params, read)?
            .collect::<rusqlite::Result<_>>()?)
    }

    pub fn identity(&self) -> Result<Identity> {
        Fact::Identity.require(&self.database)
    }

    /// The calculator that gave every energy, in words.
    pub fn method(&self) -> Result<String> {
        Fact::Method.require(&self.database)
    }

    /// How the user last wanted yields computed.
    pub fn reporting<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        Fact::Reporting.require(&self.database)
    }

    pub fn usage(&self) -> Result<Usage> {
        Ok(Fact::Usage.get(&self.database)?.unwrap_or_default())
    }

    /// None while the run is going, or if it was interrupted.
    pub fn ending(&self) -> Result<Option<Ending>> {
        Ok(self.closure()?.map(|closure| closure.ending))
    }

    /// Of the merged jobs and all refinements together.
    pub fn cost(&self) -> Result<Cost> {
        let query = "SELECT coalesce(sum(gradients), 0) AS gradients, total(calculator_seconds) AS calculator_seconds FROM (
            SELECT gradients, calculator_seconds FROM jobs WHERE record IS NOT NULL
            UNION ALL SELECT gradients, calculator_seconds FROM calculations)";
        Ok(self.database.query_row(query, [], cost)?)
    }

    /// The network, and all else that the search needs to go on.
    pub fn progress(&self) -> Result<Progress> {
        Ok(Progress {
            network: self.network(Layer::Search)?,
            plans: self.plans()?,
            records: self.records()?,
            survey: self.survey()?,
        })
    }

    /// Of jobs 1 and up, merged or not.
    pub fn plans(&self) -> Result<Vec<Plan>> {
        self.rows(
            "SELECT plan FROM jobs WHERE id > 0 ORDER BY id",
            [],
            |row| json(row, "plan"),
        )
    }

    /// Of the merged jobs, from job 0.
    pub fn records(&self) -> Result<Vec<Record>> {
        self.rows(
            "SELECT record FROM jobs WHERE record IS NOT NULL ORDER BY id",
            [],
            |row| json(row, "record"),
        )
    }

    pub fn survey(&self) -> Result<Survey> {
        Ok(Fact::Survey.get(&self.database)?.unwrap_or_default())
    }

    /// The jobs that are finished but not merged, without their frames.
    pub fn unmerged(&self) -> Result<Vec<JobResult>> {
        self.rows("SELECT * FROM jobs WHERE steps IS NOT NULL", [], |row| {
            Ok(JobResult {
                job: row.get("id")?,
                steps: json(row, "steps")?,
                excursion: row.get("excursion")?,
                frames: Vec::new(),
                cost: cost(row)?,
            })
        })
    }

    /// The geometries along one job's path.
    pub fn frames(&self, job: usize) -> Result<Vec<Point>> {
        self.rows(
            "SELECT * FROM frames WHERE job = ? ORDER BY place",
            [job],
            |row| {
                Ok(Point {
                    positions: array(row, "positions")?,
                    energy: row.get("energy")?,
                    gradient: array(row, "gradient")?,
                })
            },
        )
    }
}
