//! A search that starts from a product, and the analyses of its run.

use crate::*;

const PENTENAL: &str = "C=CCCC=O";
const ALLYL_VINYL_ETHER: &str = "C=COCC=C";
const CONFIG: &str = "
    system.geometry = 'pentenal.xyz'
    search = { navigation = 'backward', max_paths = 120 }
    kinetics = { temperatures = [400], hessians = false }";

/// Pent-4-enal is made by heating allyl vinyl ether: the Claisen rearrangement. The forward
/// analyses from that reactant must then agree with the backward one, and with each other.
#[test]
fn a_search_from_pentenal_ranks_allyl_vinyl_ether_as_its_reactant() {
    let folder = Folder::new();
    folder.write("pentenal.xyz", include_str!("pentenal.xyz"));
    folder.write("c.toml", CONFIG);
    folder.run("--config c.toml --out run", 0);

    let backward = &folder.json("kinetics run --reactants")[0];
    assert_eq!(backward["structure"], PENTENAL);
    let best = &backward["reactants"][0];
    assert_eq!(best["structure"], ALLYL_VINYL_ETHER);
    assert!(number(&best["yield"]) > 0.9);
    let (table, id) = (folder.stdout("kinetics run --reactants"), &best["species"]);
    assert_eq!(row(&table, &id.to_string())[5], ALLYL_VINYL_ETHER);

    // Early enough that the yield still depends on the barrier.
    let from_ether = format!("kinetics run --start {ALLYL_VINYL_ETHER}=2");
    let curve = folder.json(&format!("{from_ether} --time 1ns..1h"));
    let mut early = curve.iter().filter(|it| number(&it["yields"][0]) < 0.5);
    let forward = early.next_back().unwrap();
    let (time, expected) = (number(&forward["time_s"]), number(&forward["yields"][0]));
    assert!(expected > 0.01);
    let backward = &folder.json(&format!("kinetics run --reactants --time {time}"))[0];
    let index = id.as_u64().unwrap() as usize;
    assert_near(&backward["yields_by_species"][index], expected, 1e-7);

    // One first-order step: Y = 1 − exp(−kt), so d ln Y/d ln k = (1 − 1/Y) ln(1 − Y).
    let control = &folder.json(&format!("{from_ether} --time {time} --sensitivity"))[0];
    let step = &control["steps"][0];
    assert_eq!([&step["from"], &step["to"]], [id, &0.into()]);
    let first_order = (1.0 - 1.0 / expected) * (-expected).ln_1p();
    assert_near(&step["degree"], first_order, 0.01);

    let route = &folder.json(&format!("{from_ether} --routes"))[0]["routes"][0];
    assert_eq!(route["species"], serde_json::json!([id, 0]));
    assert!(number(&route["share"]) > 0.9);
    let evidence = route["steps"][0]["evidence"].as_object().unwrap();
    assert!((evidence.values().map(number).sum::<f64>() - 1.0).abs() < 1e-9);
    let table = folder.stdout(&format!("{from_ether} --routes"));
    assert!(evidence.keys().any(|kind| table.contains(kind)));

    assert!(
        folder
            .error("kinetics run --start CC=O")
            .contains("no species `CC=O`")
    );
}
