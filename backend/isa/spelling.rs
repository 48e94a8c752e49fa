//! Guesses what a misspelt name stands for.

/// Longer names are not compared, which would take quadratic time.
const LONGEST: usize = 256;

/// A question to end an error with, such as ``; did you mean `gfx942`?``. It is empty if no known name is close.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, known).map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default()
}

/// The known name that takes the fewest edits to reach, if those change at most a third of `name`.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let mut most = (name.len() / 3).max(1);
    let mut best = None;
    let name = name.to_lowercase();
    let own = letters(&name);
    for known in known.into_iter().filter(|_| name.len() <= LONGEST) {
        // An edit brings at most one letter and takes at most one, which rules out most names cheaply.
        let other = letters(known);
        let least = (own & !other).count_ones().max((other & !own).count_ones()) as usize;
        if least.max(known.len().abs_diff(name.len())) <= most
            && let found = (strsim::osa_distance(&name, &known.to_lowercase()), known)
            && found.0 <= most
            && best.is_none_or(|best| found < best)
        {
            most = found.0;
            best = Some(found);
        }
    }
    best.map(|best| best.1)
}

/// A bit for each ASCII character of a name, in lower case.
fn letters(name: &str) -> u128 {
    name.bytes().filter(u8::is_ascii).fold(0, |set, byte| set | 1 << byte.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_close_name_is_suggested() {
        let nearest = |name| super::nearest(name, ["gfx942", "gfx1100"]);
        assert_eq!([nearest("gfx924"), nearest("GFX1100"), nearest("sm_90")], [Some("gfx942"), Some("gfx1100"), None]);
    }

    #[test]
    fn the_closest_wins_in_any_order() {
        for known in [["v_add_f16", "v_add_f32", "v_add_u32"], ["v_add_u32", "v_add_f32", "v_add_f16"]] {
            assert_eq!(super::nearest("v_ad_f32", known), Some("v_add_f32"));
        }
    }
}
