//! The shipped examples. The snapshots are regression snapshots: they record what the program
//! printed, less all that may differ between CPU types, and are no outside reference.

use std::collections::BTreeSet;

use afirhost_sdk::units::{KJ_MOL_PER_HARTREE, kj_mol};
use serde_json::{Value, json};

use crate::*;

const FORMALDEHYDE: &str = "--config formaldehyde.toml";

/// The words of each line, with `#` for every number, without the time taken and the ending, and
/// with each run of like lines cut to one.
fn layout(table: &str, summary: &Value) -> String {
    let redact = |word: &'_ str| -> String {
        let mut species = list(&summary["species"]).iter();
        match word {
            _ if species.any(|it| it["structure"] == word) => "STRUCTURE",
            _ if word.contains(|it: char| it.is_ascii_digit()) => "#",
            "edge" => "edges",
            _ => word,
        }
        .into()
    };
    let lines = table.lines().map(|line| {
        let line = line.split_inclusive("gradients").next().unwrap_or_default();
        let words: Vec<_> = line.split_whitespace().map(redact).collect();
        words.join(" ").replace(" > #", "")
    });
    let mut lines: Vec<_> = lines.collect();
    lines.dedup();
    lines.join("\n")
}

/// Every key in a JSON value, with the keys that lead to it.
fn keys(prefix: &str, value: &Value) -> BTreeSet<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(|it| keys(prefix, it)).collect(),
        Value::Object(entries) if !entries.is_empty() => entries
            .iter()
            .flat_map(|(key, it)| keys(&format!("{prefix}.{key}"), it))
            .collect(),
        _ => [prefix.into()].into(),
    }
}

#[test]
fn formaldehyde_matches_its_snapshots() {
    let folder = Folder::with_example("formaldehyde");
    let table = folder.stdout(FORMALDEHYDE);
    let summary = folder.summary("runs/formaldehyde");
    insta::assert_snapshot!("table", layout(&table, &summary));
    assert_eq!(folder.stdout("status runs/formaldehyde"), table);

    let mut names = keys("summary", &summary);
    names.extend(keys("export", &folder.network("runs/formaldehyde")));
    insta::assert_snapshot!("keys", Vec::from_iter(names).join("\n"));

    let longer = format!("{FORMALDEHYDE} --set search.max_paths=100");
    let summary = folder.search(&longer, "runs/formaldehyde");
    let reactants = number(&summary["species"][0]["energy"]);
    let found = list(&summary["species"]).iter().map(|it| {
        let height = (number(&it["energy"]) - reactants) * KJ_MOL_PER_HARTREE;
        let (structure, molecules) = (&it["structure"], &it["molecules"]);
        // Coarse enough that it does not matter which conformers were found.
        let rounded = 50.0 * (height / 50.0).round();
        format!("{structure} {molecules} at about {rounded} kJ/mol\n")
    });
    let found: BTreeSet<_> = found.collect();
    insta::assert_snapshot!("species", String::from_iter(found));
}

/// The energies are those of tblite 0.8.0, minimised with ASE's BFGS: formaldehyde, and the cis and
/// trans forms of hydroxymethylene.
#[test]
fn the_summary_of_formaldehyde_holds_its_isomers_and_agrees_with_the_export() {
    let folder = Folder::with_example("formaldehyde");
    let both =
        format!("{FORMALDEHYDE} --set kinetics.temperatures=[300,2000] --set search.max_paths=100");
    let summary = folder.search(&both, "run");
    assert_near(&species(&summary, "C=O")["energy"], -7.1756481, 1e-5);
    let carbene = number(&species(&summary, "[CH]O")["energy"]);
    let forms = [-7.0961824, -7.0931777];
    assert!(
        forms.iter().any(|form| (form - carbene).abs() < 1e-5),
        "{carbene}"
    );
    assert_eq!(summary["species"][0]["molecules"], json!(["CH2O"]));

    let network = folder.network("run");
    assert_eq!(summary["eqs"], list(&network["eqs"]).len());
    assert_eq!(summary["edges"], list(&network["edges"]).len());
    let frames = folder.json("export run --paths");
    assert!(count(&summary["gradients"]) >= frames.len() as u64);
    assert!(number(&summary["cpu_seconds"]) >= number(&summary["calculator_seconds"]));
    assert!(number(&summary["calculator_seconds"]) > 0.0);
    for temperature in 0..2 {
        let yields = list(&summary["species"]).iter();
        let total: f64 = yields.map(|it| number(&it["yields"][temperature])).sum();
        assert_near(&total.into(), 1.0, 1e-6);
    }
}

/// The energy of the saddle is that of tblite.
#[test]
fn allyl_vinyl_ether_rearranges_to_pentenal() {
    let folder = Folder::with_example("claisen");
    let summary = folder.search("--config claisen.toml", "run");
    assert_eq!(summary["temperatures"], json!([330.0]));
    assert!(count(&summary["paths"]) <= 200);
    let product = species(&summary, "C=CCCC=O");
    let mut products = list(&summary["species"])[1..].iter();
    assert!(products.all(|it| number(&it["yields"][0]) <= number(&product["yields"][0])));
    assert!(number(&product["yields"][0]) > 0.5, "{product}");
    assert!(number(&product["verified_shares"][0]) >= 0.95);

    let network = folder.network("run");
    let species_at = |eq: &Value| &network["eqs"][count(eq) as usize]["species"];
    let rearrangements = list(&network["edges"]).iter().filter(|edge| {
        let ends = [species_at(&edge["from"]), species_at(&edge["to"])];
        ends.contains(&&json!(0)) && ends.contains(&&product["id"])
    });
    let tops = rearrangements.map(|edge| number(&edge["energy"]));
    assert_near(&tops.reduce(f64::min).into(), -18.743942, kj_mol(0.1));
}
