use crate::Folder;

fn fingerprint(folder: &Folder, tables: &str) -> String {
    folder.calculator(tables).unwrap().fingerprint().to_owned()
}

#[test]
fn origin_table_names_and_spelled_out_defaults_do_not_count() {
    let mut folder = Folder::new();
    let loaded = "main = { use = 'spring', terms = ['a'] }\n a.use = 'spring'";
    let loaded = fingerprint(&folder, loaded);
    folder.bundled.push(&afirhost_test_plugin::PLUGIN);
    let bundled =
        "main = { terms = ['b'], use = 'spring' }\n b = { use = 'spring', stiffness = 1 }";
    assert_eq!(fingerprint(&folder, bundled), loaded);
}

#[test]
fn a_nested_setting_counts() {
    let folder = Folder::new();
    let with_stiffness = |stiffness: f64| {
        let inner = format!("inner = {{ use = 'spring', stiffness = {stiffness} }}");
        let tables = format!("main = {{ use = 'spring', terms = ['inner'] }}\n{inner}");
        fingerprint(&folder, &tables)
    };
    assert_ne!(with_stiffness(2.0), with_stiffness(2.000001));
}

#[test]
fn the_content_of_a_file_counts_and_its_name_does_not() {
    let folder = Folder::new();
    let with_model = |file: &str, content: &str| {
        std::fs::write(folder.path(file), content).unwrap();
        let table = format!("main = {{ use = 'spring', model = '{file}' }}");
        fingerprint(&folder, &table)
    };
    assert_eq!(with_model("a", "weights"), with_model("b", "weights"));
    assert_ne!(with_model("a", "weights"), with_model("a", "retrained"));
}
