//! Published reactions, from their two ends alone.

use afirhost_sdk::units::kj_mol;

use super::*;

/// How many reactions of a file of (reactant, TS, product) give a verified route no more than
/// 1 kJ/mol above the stored TS in under 500 gradients, and how many there are.
fn successes(name: &str) -> (usize, usize) {
    let data =
        std::env::var("AFIRHOST_REFERENCE_DATA").expect("AFIRHOST_REFERENCE_DATA is not set");
    let folder = Folder::new();
    std::fs::copy(
        format!("{data}/reactions/ts/gpl/{name}.extxyz"),
        folder.path("set.xyz"),
    )
    .unwrap();
    let lines = |command| json_lines(&folder.command(command).output().unwrap());
    let (stored, routes) = (
        lines("eval set.xyz --json"),
        lines("path set.xyz --json --threads 1"),
    );
    assert_eq!(stored.len(), 3 * routes.len());

    let (mut count, mut total) = (0, 0);
    for (index, (route, frames)) in routes.iter().zip(stored.chunks(3)).enumerate() {
        let energy = |it: &Value| it["energy"].as_f64().unwrap_or(f64::NAN);
        let excess = (energy(route) - energy(&frames[1])) / kj_mol(1.0);
        let gradients = route["gradients"].as_u64().unwrap();
        total += gradients;
        if route["converged"] == true && excess < 1.0 && gradients < 500 {
            count += 1;
        } else {
            println!(
                "{name} {index}: {excess:+.1} kJ/mol, {gradients} gradients, converged {}",
                route["converged"]
            );
        }
    }
    println!(
        "{name}: {count} of {}, {total} gradients in all",
        routes.len()
    );
    (count, routes.len())
}

#[test]
#[ignore = "needs AFIRHOST_REFERENCE_DATA"]
fn most_published_reactions_reach_their_transition_state_or_a_lower_route() {
    for (name, size) in [("zimmerman_xtb", 65), ("birkholz_xtb", 20)] {
        let (count, all) = successes(name);
        assert_eq!(all, size);
        assert!(100 * count >= 85 * all, "{name}: {count} of {all}");
    }
}
