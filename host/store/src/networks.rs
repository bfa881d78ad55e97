//! EQs and edges as rows.

use afirhost_network::{Edge, Evidence, Network, Top};
use rusqlite::types::FromSqlError;
use rusqlite::{Connection, Row};

use crate::columns::Array;
use crate::read::array;
use crate::{Reader, Result};

/// Which of a run's two networks.
#[derive(Clone, Copy)]
pub(crate) enum Layer {
    Search,
    Refined,
}

impl Layer {
    fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Refined => "refined",
        }
    }

    pub(crate) fn clear(self, database: &Connection) -> Result<()> {
        database.execute("DELETE FROM eqs WHERE layer = ?", [self.name()])?;
        database.execute("DELETE FROM edges WHERE layer = ?", [self.name()])?;
        Ok(())
    }

    /// Adds or replaces some of a network's EQs and edges.
    pub(crate) fn write(
        self,
        database: &Connection,
        network: &Network,
        eqs: impl Iterator<Item = usize>,
        edges: impl Iterator<Item = usize>,
    ) -> Result<()> {
        let mut insert = database.prepare_cached("REPLACE INTO eqs VALUES (?, ?, ?, ?, ?, ?)")?;
        for (id, eq) in eqs.map(|id| (id, &network.eqs()[id])) {
            insert.execute((
                self.name(),
                id,
                eq.job,
                &eq.conformation.name().structure,
                eq.energy,
                Array(&eq.positions),
            ))?;
        }
        let mut insert =
            database.prepare_cached("REPLACE INTO edges VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        for (id, edge) in edges.map(|id| (id, &network.edges()[id])) {
            let top = edge.top.as_ref();
            insert.execute((
                self.name(),
                id,
                edge.job,
                edge.from,
                edge.to,
                edge.evidence.name(),
                edge.converged,
                top.map(|top| top.energy),
                top.map(|top| Array(&top.positions)),
                top.map(|top| Array(&top.tangent)),
            ))?;
        }
        Ok(())
    }
}

fn edge(row: &Row) -> rusqlite::Result<Edge> {
    let top = match row.get("top_energy")? {
        Some(energy) => Some(Top {
            energy,
            positions: array(row, "top_positions")?,
            tangent: array(row, "top_tangent")?,
        }),
        None => None,
    };
    let word: String = row.get("evidence")?;
    Ok(Edge {
        from: row.get("from_eq")?,
        to: row.get("to_eq")?,
        top,
        evidence: Evidence::ALL
            .into_iter()
            .find(|it| it.name() == word)
            .ok_or(FromSqlError::InvalidType)?,
        converged: row.get("converged")?,
        job: row.get("job")?,
    })
}

impl Reader {
    pub(crate) fn network(&self, layer: Layer) -> Result<Network> {
        let mut network = Network::new(self.identity()?.system);
        self.rows(
            "SELECT * FROM eqs WHERE layer = ? ORDER BY id",
            [layer.name()],
            |row| {
                Ok(network.add_eq(
                    row.get("energy")?,
                    array(row, "positions")?,
                    row.get("job")?,
                ))
            },
        )?;
        self.rows(
            "SELECT * FROM edges WHERE layer = ? ORDER BY id",
            [layer.name()],
            |row| Ok(network.add_edge(edge(row)?)),
        )?;
        Ok(network)
    }
}
