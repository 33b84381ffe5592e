//! `--seat SEAT:KEY=VALUE`, a seat's option such as its faction, and `--custom-option KEY=VALUE`.

use std::str::FromStr;

use tercio::Seat;

use crate::failure::{Failure, Result};

/// One option of one seat, as it was typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeatOption {
    pub seat: u16,
    pub key: String,
    pub value: String,
}

/// An option that a game reads from its seats, and the values that it may have.
pub struct SeatChoice {
    pub key: String,
    pub values: Vec<String>,
}

impl FromStr for SeatOption {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let parts = || {
            let (seat, option) = text.split_once(':')?;
            let (key, value) = option.split_once('=')?;
            Some(Self::new(seat.trim().parse().ok()?, key.trim(), value.trim()))
        };
        parts()
            .filter(|option| !option.key.is_empty() && !option.value.is_empty())
            .ok_or("write it as SEAT:KEY=VALUE, such as 1:faction=corsair")
    }
}

impl SeatOption {
    pub fn new(seat: u16, key: &str, value: &str) -> Self {
        Self { seat, key: key.to_owned(), value: value.to_owned() }
    }

    /// Reads an option of the match, which seat 0 keeps.
    pub(super) fn of_match(text: &str) -> std::result::Result<Self, &'static str> {
        format!("0:{text}").parse().map_err(|_| "write it as KEY=VALUE, such as difficulty=hard")
    }

    /// This option as the game spells it, if the match has the seat and the game has the choice.
    fn resolved(
        &self,
        players: u16,
        what: &str,
        choices: &[SeatChoice],
    ) -> std::result::Result<Self, String> {
        if self.seat >= players {
            let last = players - 1;
            return Err(format!("the seats are 0 to {last}; raise --players to have more"));
        }
        if choices.is_empty() {
            return Err(format!("this game has no {what}s"));
        }
        let keys: Vec<_> = choices.iter().map(|choice| &choice.key).collect();
        let SeatChoice { key, values } = &choices[find(what, &self.key, &keys)?];
        Ok(Self::new(self.seat, key, &values[find(key, &self.value, values)?]))
    }
}

/// Gives each seat its options. Where one is given twice, the later counts.
pub(super) fn apply(
    options: &[SeatOption],
    choices: &[SeatChoice],
    seats: &mut [Seat],
) -> Result<()> {
    for option in options {
        let SeatOption { seat, key, value } =
            option.resolved(seats.len() as u16, "seat option", choices).map_err(|cause| {
                let SeatOption { seat, key, value } = option;
                Failure::input(format_args!("--seat {seat}:{key}={value}: {cause}"))
            })?;
        let seat = &mut seats[usize::from(seat)];
        *seat = seat.clone().with_option(key, value);
    }
    Ok(())
}

/// Gives the first seat the match's options.
pub(super) fn apply_to_match(
    options: &[SeatOption],
    choices: &[SeatChoice],
    first: &mut Seat,
) -> Result<()> {
    for option @ SeatOption { key, value, .. } in options {
        let refusal =
            |cause| Failure::input(format_args!("--custom-option {key}={value}: {cause}"));
        let SeatOption { key, value, .. } =
            option.resolved(1, "option", choices).map_err(refusal)?;
        *first = first.clone().with_option(key, value);
    }
    Ok(())
}

/// Refuses a matchmaker's seat that misspells one of the choices, or has a wrong value for one. It
/// may have any other option.
pub fn check_seat(seat: &Seat, choices: &[SeatChoice]) -> std::result::Result<(), String> {
    for (key, value) in seat.options() {
        let meant = choices.iter().filter(|it| !it.values.is_empty());
        match meant.min_by_key(|it| slips(key, &it.key)) {
            Some(choice) if choice.key == key => _ = find(key, value, &choice.values)?,
            Some(choice) if slips(key, &choice.key) <= 1 => {
                return Err(format!("no option is named `{key}`; did you mean `{}`?", choice.key));
            }
            _ => {}
        }
    }
    Ok(())
}

fn slips(typed: &str, name: &str) -> usize {
    strsim::osa_distance(&typed.to_lowercase(), name)
}

/// The place of a name in a list, in any letter case.
fn find(what: &str, name: &str, known: &[impl AsRef<str>]) -> std::result::Result<usize, String> {
    let (typed, known) = (name.to_lowercase(), known.iter().map(AsRef::as_ref));
    known.clone().position(|it| it.to_lowercase() == typed).ok_or_else(|| {
        let advice = match known.clone().map(|it| (slips(name, it), it)).min() {
            Some((slips, it)) if slips <= (it.len() / 3).max(1) => format!("did you mean `{it}`?"),
            Some(_) => format!("choose from {}", known.collect::<Vec<_>>().join(", ")),
            None => "there is none to choose".into(),
        };
        format!("no {what} is named `{name}`; {advice}")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matchmaker_may_add_options_of_its_own_but_not_misspell_the_game_s() {
        let choices = [SeatChoice { key: "skill".into(), values: vec!["hard".into()] }];
        let check = |key, value| check_seat(&Seat::new("", 0).with_option(key, value), &choices);
        assert_eq!([check("skill", "hard"), check("rating", "1500")], [Ok(()), Ok(())]);
        assert!(check("skil", "hard").unwrap_err().contains("did you mean `skill`?"));
        assert!(check("skill", "hrad").unwrap_err().contains("did you mean `hard`?"));
    }

    fn seated(options: &[&str]) -> Result<Vec<Seat>> {
        let options: Vec<SeatOption> = options.iter().map(|it| it.parse().unwrap()).collect();
        let choices =
            [SeatChoice { key: "skill".into(), values: vec!["easy".into(), "hard".into()] }];
        let mut seats = vec![Seat::new("Ana", 0), Seat::new("Bo", 1)];
        apply(&options, &choices, &mut seats).map(|()| seats)
    }

    #[test]
    fn the_last_option_counts_in_any_letter_case() {
        let seats = seated(&["1:skill=easy", " 1 : Skill = HARD"]).unwrap();
        assert_eq!([seats[0].option("skill"), seats[1].option("skill")], [None, Some("hard")]);
    }

    #[test]
    fn a_mistake_is_explained() {
        for (option, advice) in [
            ("2:skill=easy", "the seats are 0 to 1"),
            ("0:skil=easy", "did you mean `skill`?"),
            ("0:skill=hrad", "did you mean `hard`?"),
            ("0:skill=brutal", "choose from easy, hard"),
        ] {
            assert!(seated(&[option]).unwrap_err().message().contains(advice), "{option}");
        }
        for text in ["skill=easy", "1:skill", "-1:skill=easy", "1:=easy", "1:skill="] {
            assert!(text.parse::<SeatOption>().is_err(), "{text}");
        }
    }
}
