//! How much each edge matters to the population that ends somewhere.

use crate::net_flow::NetFlow;
use crate::{Landscape, Traffic};

impl Landscape {
    /// Traces an amount in each state back to the start, and returns how much of it crossed each
    /// edge. Each state draws on its net inflows in proportion.
    pub fn trace_back(&self, traffic: &Traffic, mut amounts: Vec<f64>) -> Vec<f64> {
        let flow = NetFlow::new(self, traffic);
        let mut crossed = vec![0.0; self.edges.len()];
        for &state in flow.order.iter().rev() {
            for inflow in &flow.inflows[state] {
                crossed[inflow.edge] = inflow.share * amounts[state];
                amounts[inflow.from] += crossed[inflow.edge];
            }
        }
        crossed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Conditions;

    #[test]
    fn parallel_edges_share_by_their_rates_and_a_side_branch_carries_nothing() {
        // The second edge is RT ln 3 higher than the first.
        let edges = vec![(0, 1, 60.0), (0, 1, 62.7403), (0, 2, 60.0)];
        let landscape = Landscape {
            free_energies_kj_mol: vec![0.0, -100.0, -100.0],
            edges,
        };
        let traffic = landscape
            .traffic(
                0,
                Conditions {
                    temperature_k: 300.0,
                    time_s: 1.0,
                },
            )
            .unwrap();
        let crossed = landscape.trace_back(&traffic, vec![0.0, 1.0, 0.0]);
        assert!(
            crossed
                .iter()
                .zip([0.75, 0.25, 0.0])
                .all(|(found, expected)| (found - expected).abs() < 1e-4)
        );
    }
}
