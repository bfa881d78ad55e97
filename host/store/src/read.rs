//! Reading a run.

use afirhost_molecule::Vibrations;
use afirhost_network::{Edge, Network, Site, Thermochemistry, Top};
use afirhost_optimize::Point;
use afirhost_search::{Cost, Ending, Failure, Hessians, JobResult, Progress};
use rusqlite::{Params, Row};

use crate::columns::{Array, Json};
use crate::facts::{Fact, Identity, Usage};
use crate::{Reader, Result};

fn array(row: &Row, column: &str) -> rusqlite::Result<Vec<f64>> {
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
    fn rows<T>(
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
        Ok(Fact::Ending.get(&self.database)?.flatten())
    }

    /// Of the merged jobs and the Hessians together.
    pub fn cost(&self) -> Result<Cost> {
        let query = "SELECT coalesce(sum(gradients), 0) AS gradients, total(calculator_seconds) AS calculator_seconds FROM (
            SELECT gradients, calculator_seconds FROM jobs WHERE record IS NOT NULL
            UNION ALL SELECT gradients, calculator_seconds FROM hessians)";
        Ok(self.database.query_row(query, [], cost)?)
    }

    fn network(&self) -> Result<Network> {
        let mut network = Network::new(self.identity()?.system);
        self.rows("SELECT * FROM eqs ORDER BY id", [], |row| {
            Ok(network.add_eq(
                row.get("energy")?,
                array(row, "positions")?,
                row.get("job")?,
            ))
        })?;
        self.rows("SELECT * FROM edges ORDER BY id", [], |row| {
            let top = match row.get("top_energy")? {
                Some(energy) => Some(Top {
                    energy,
                    positions: array(row, "top_positions")?,
                    tangent: array(row, "top_tangent")?,
                }),
                None => None,
            };
            Ok(network.offer_edge(Edge {
                from: row.get("from_eq")?,
                to: row.get("to_eq")?,
                top,
                converged: row.get("converged")?,
                job: row.get("job")?,
            }))
        })?;
        Ok(network)
    }

    /// The network, and all else that the search needs to go on.
    pub fn progress(&self) -> Result<Progress> {
        Ok(Progress {
            network: self.network()?,
            plans: self.rows(
                "SELECT plan FROM jobs WHERE id > 0 ORDER BY id",
                [],
                |row| json(row, "plan"),
            )?,
            records: self.rows(
                "SELECT record FROM jobs WHERE record IS NOT NULL ORDER BY id",
                [],
                |row| json(row, "record"),
            )?,
            survey: Fact::Survey.get(&self.database)?.unwrap_or_default(),
        })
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

    /// Every Hessian ever computed for this run.
    pub fn hessians(&self) -> Result<Hessians> {
        Ok(self.hessians_where("true")?.into_iter().collect())
    }

    fn hessians_where(
        &self,
        condition: &str,
    ) -> Result<Vec<(Site, std::result::Result<Vibrations, Failure>)>> {
        self.rows(
            &format!("SELECT * FROM hessians WHERE {condition}"),
            [],
            |row| Ok((json(row, "site")?, json(row, "vibrations")?)),
        )
    }

    /// The Hessians behind the latest yields, less those of tops that have since been replaced.
    pub fn thermochemistry(&self, network: &Network) -> Result<Thermochemistry> {
        let mut thermochemistry = Thermochemistry::default();
        for (site, vibrations) in self.hessians_where("in_use")? {
            let is_present = match site {
                Site::Eq(_) => true,
                Site::Top { edge, .. } => network.top_site(edge) == Some(site),
            };
            if is_present && let Ok(vibrations) = vibrations {
                thermochemistry.insert(network, site, vibrations);
            }
        }
        Ok(thermochemistry)
    }
}
