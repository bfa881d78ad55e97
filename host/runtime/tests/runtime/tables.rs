use afirhost_runtime::Unsupported;

use crate::{ATOM, Folder};

#[test]
fn nested_plugins_add_up() {
    let tables = "main = { use = 'spring', terms = ['left', 'right'] }
                  left = { use = 'spring', stiffness = 10, terms = ['right'] }
                  right = { use = 'spring', stiffness = 100 }";
    let calculator = Folder::new().calculator(tables).unwrap();
    let sum = calculator.instance(1).unwrap().evaluate(&ATOM).unwrap();
    assert_eq!(sum.energy, 7.0 * 211.0);
    assert_eq!(sum.gradient, [211.0, 422.0, 633.0]);
}

#[test]
fn a_circle_is_an_error() {
    let error = Folder::new().error(
        "main = { use = 'spring', terms = ['other'] }
         other = { use = 'spring', terms = ['main'] }",
    );
    assert!(error.problem.ends_with("main → other → main"), "{error}");
    assert_eq!(error.keys, ["other", "terms"]);
}

#[test]
fn nesting_has_a_limit() {
    let tables: String = (0..20)
        .map(|n| format!("t{n} = {{ use = 'spring', terms = ['t{}'] }}\n", n + 1))
        .collect();
    let error = Folder::new().error(&tables);
    assert_eq!(error.problem, "plugins are nested more than 16 deep");
}

#[test]
fn a_fault_in_a_table_names_its_key_and_a_fix() {
    let folder = Folder::new();
    for (entries, key, fix) in [
        ("use = 'sprng'", "use", "did you mean `spring`?"),
        ("use = 3", "use", "give a plugin's name"),
        ("stiffness = 3", "use", "set `use`"),
        ("use = 'spring', stifness = 1", "stifness", "`stiffness`?"),
        ("use = 'spring', fault = 'refus'", "fault", "`refuse`?"),
        ("use = 'spring', terms = ['mian']", "terms", "`main`?"),
        ("use = 'spring', terms = [1]", "terms", "in quotes"),
        ("use = 'spring', model = 'no'", "model", "correct the path"),
    ] {
        let error = folder.error(&format!("main = {{ {entries} }}"));
        assert_eq!(error.keys, ["main", key]);
        assert!(error.fix.contains(fix), "{error}");
    }
}

#[test]
fn a_system_beyond_the_description_is_refused() {
    let calculator = Folder::new().calculator("main.use = 'spring'").unwrap();
    assert_eq!(calculator.supports(&[1, 9], 0, 1), Ok(()));
    let element = calculator.supports(&[1, 17], 0, 1).unwrap_err();
    assert_eq!(element.to_string(), "the plugin spring does not cover Cl");
    let charged = calculator.supports(&[9], -1, 1);
    assert!(matches!(charged, Err(Unsupported::Charge { .. })));
    let doublet = calculator.supports(&[9], 0, 2);
    assert!(matches!(doublet, Err(Unsupported::Spin { .. })));
}
