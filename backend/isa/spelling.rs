//! Guesses what a misspelt name stands for.

/// Longer names are not compared, which would take quadratic time.
const LONGEST: usize = 256;

/// A question to end an error with, such as ``; did you mean `gfx942`?``. It is empty if no known name is close.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, known).map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default()
}

/// The known name that takes the fewest edits to reach, if those change at most a third of `name`.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (name, most) = (name.to_lowercase(), (name.len() / 3).max(1));
    let candidates =
        known.into_iter().filter(|known| name.len() <= LONGEST && known.len().abs_diff(name.len()) <= most);
    let best = candidates.map(|known| (strsim::osa_distance(&name, &known.to_lowercase()), known)).min()?;
    (best.0 <= most).then_some(best.1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_close_name_is_suggested() {
        let nearest = |name| super::nearest(name, ["gfx942", "gfx1100"]);
        assert_eq!([nearest("gfx924"), nearest("GFX1100"), nearest("sm_90")], [Some("gfx942"), Some("gfx1100"), None]);
    }
}
