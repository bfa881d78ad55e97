//! Advice on a word that is not among the known ones.

/// "did you mean …?" if one of `known` is close to `word`, and otherwise a list of them all.
pub fn suggest(word: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const LEAST_SIMILARITY: f64 = 0.8;
    let known: Vec<String> = known.into_iter().map(|it| it.as_ref().into()).collect();
    let word = word.to_lowercase();
    let closest = known
        .iter()
        .map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match closest {
        Some((similarity, name)) if similarity >= LEAST_SIMILARITY => {
            format!("did you mean `{name}`?")
        }
        Some(_) => format!("use one of `{}`", known.join("`, `")),
        None => "remove it".to_owned(),
    }
}
