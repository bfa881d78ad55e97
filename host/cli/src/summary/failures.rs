//! Counts failures by their reason.

use std::collections::BTreeMap;

use afirhost_search::Failure;

/// Reasons that differ only in their numbers are counted together, with `#` for each number.
pub fn count_by_reason<'a>(failures: impl Iterator<Item = &'a Failure>) -> BTreeMap<String, usize> {
    let mut groups = BTreeMap::<_, Vec<String>>::new();
    for reason in failures.map(Failure::to_string) {
        groups
            .entry(without_numbers(&reason))
            .or_default()
            .push(reason);
    }
    let counted = groups.into_iter().map(|(pattern, reasons)| {
        let are_equal = reasons.iter().all(|reason| *reason == reasons[0]);
        (
            if are_equal {
                reasons[0].clone()
            } else {
                pattern
            },
            reasons.len(),
        )
    });
    counted.collect()
}

/// Digits within a name, as in GFN2, stay.
fn without_numbers(reason: &str) -> String {
    let ends_word = |it: char| !it.is_alphanumeric() && !"+-.".contains(it);
    let pieces = reason.split_inclusive(ends_word).map(|piece| {
        let word = piece.trim_end_matches(ends_word).trim_end_matches('.');
        let unsigned = word.trim_start_matches(['+', '-']);
        if unsigned.starts_with(|it: char| it.is_ascii_digit()) {
            format!("#{}", &piece[word.len()..])
        } else {
            piece.into()
        }
    });
    pieces.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_masked_only_where_reasons_differ() {
        let failures = [
            "GFN2 stalled (residual -1.5e-3) after 90.",
            "GFN2 stalled (residual 2) after 100.",
            "exit code 9",
            "exit code 9",
        ]
        .map(|reason| Failure::Calculator(reason.into()));
        let expected = [
            (
                "the calculator failed: GFN2 stalled (residual #) after #.".into(),
                2,
            ),
            ("the calculator failed: exit code 9".into(), 2),
        ];
        assert_eq!(count_by_reason(failures.iter()), expected.into());
    }
}
