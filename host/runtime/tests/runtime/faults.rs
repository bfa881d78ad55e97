use afirhost_sdk::{ErrorKind, Potential, Result};

use crate::{ATOM, Folder};

fn faulty(fault: &str) -> Result<Box<dyn Potential>> {
    let table = format!("main = {{ use = 'spring', drift = 1, fault = '{fault}' }}");
    Folder::new().calculator(&table).unwrap().instance(1)
}

#[test]
fn a_panic_in_the_constructor_stops_the_run() {
    let error = faulty("panic_in_create").err().unwrap();
    assert_eq!(error.kind, ErrorKind::StopRun);
    let expected = "main: the plugin panicked: asked to panic_in_create";
    assert_eq!(error.message, expected);
}

#[test]
fn a_panic_in_a_call_costs_that_call_and_the_instance_starts_afresh() {
    let mut potential = faulty("panic_in_second_call").unwrap();
    assert_eq!(potential.evaluate(&ATOM).unwrap().energy, 7.0);
    let error = potential.evaluate(&ATOM).unwrap_err();
    assert_eq!(error.kind, ErrorKind::DropPath);
    assert_eq!(potential.evaluate(&ATOM).unwrap().energy, 7.0);
}

#[test]
fn a_reset_that_panics_still_forgets_the_state() {
    let mut potential = faulty("panic_in_reset").unwrap();
    potential.evaluate(&ATOM).unwrap();
    potential.reset();
    assert_eq!(potential.evaluate(&ATOM).unwrap().energy, 7.0);
}

#[test]
fn a_panic_in_the_destructor_does_not_abort() {
    drop(faulty("panic_in_drop").unwrap());
}

#[test]
fn unusable_results_are_errors() {
    for (fault, kind, words) in [
        ("short_gradient", ErrorKind::StopRun, "1 instead of 3"),
        ("short_charges", ErrorKind::StopRun, "0 instead of 1"),
        ("nan_energy", ErrorKind::DropPath, "energy is not finite"),
        ("infinite_gradient", ErrorKind::DropPath, "gradient is not"),
    ] {
        let error = faulty(fault).unwrap().evaluate(&ATOM).unwrap_err();
        assert_eq!(error.kind, kind);
        assert!(error.message.contains(words), "{error}");
    }
}

#[test]
fn a_nested_error_keeps_its_kind_and_names_its_table() {
    let tables = "main = { use = 'spring', terms = ['inner'] }
                  inner = { use = 'spring', fault = 'refuse' }";
    let calculator = Folder::new().calculator(tables).unwrap();
    let error = calculator.instance(1).unwrap().evaluate(&ATOM).unwrap_err();
    assert_eq!(error.kind, ErrorKind::RefuseSystem);
    assert_eq!(error.message, "main: inner: asked to refuse");
}
