//! The flags that describe a client under state sync.

use clap::{ValueEnum, value_parser};
use tercio::math::Fx;
use tercio::sync::{Convergence, StateSync, Technique};

use crate::game::Playable;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "A thin client, under --sync state")]
pub struct ThinFlags {
    /// Updates to ask for in a second; there is at most one a turn
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    update_rate: u32,

    /// Datagrams to send inputs in, in a second
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..))]
    send_rate: u32,

    /// The most bytes to be sent in a second
    #[arg(long, value_name = "N", default_value_t = 64_000, value_parser = value_parser!(u32).range(1..))]
    byte_rate: u32,

    /// How moving things are sent and drawn
    #[arg(long, value_enum, ignore_case = true, default_value = "interpolation")]
    pub technique: TechniqueName,

    /// How many updates interpolation stays behind, up to 4
    #[arg(long, value_name = "X", default_value = "2", value_parser = up_to::<4>, allow_negative_numbers = true)]
    interpolation_ratio: Fx,

    /// How many cells dead reckoning may be off before it is corrected, up to 16 [default: 0.5 in
    /// the RTS, 0.1 in the arena]
    #[arg(long, value_name = "X", value_parser = up_to::<16>, allow_negative_numbers = true)]
    threshold: Option<Fx>,

    /// How a thing joins a new course
    #[arg(long, value_enum, ignore_case = true, default_value = "blend")]
    pub convergence: ConvergenceName,

    /// The share of its age by which an update is advanced, from 0 to 1
    #[arg(long, value_name = "X", default_value = "0", value_parser = up_to::<1>, allow_negative_numbers = true)]
    pub time_compensation: Fx,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum TechniqueName {
    /// Everything that moves is sent in each update, and drawn between two
    Interpolation,
    /// Dead reckoning from a velocity
    FirstOrder,
    /// Dead reckoning from a velocity and an acceleration
    SecondOrder,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ConvergenceName {
    /// It takes the course at once, and the gap closes
    Blend,
    /// It curves to meet the course
    Steer,
}

const CONVERGENCE_MS: u32 = 100;

impl ThinFlags {
    pub fn sync<G: Playable>(&self) -> StateSync<G> {
        let threshold = self.threshold.unwrap_or(G::THRESHOLD);
        let technique = match self.technique {
            TechniqueName::Interpolation => Technique::Interpolation(self.interpolation_ratio),
            TechniqueName::FirstOrder => Technique::FirstOrder(threshold),
            TechniqueName::SecondOrder => Technique::SecondOrder(threshold),
        };
        let convergence = match self.convergence {
            ConvergenceName::Blend => Convergence::Blend,
            ConvergenceName::Steer => Convergence::Steer,
        };
        StateSync::new()
            .with_update_rate(self.update_rate)
            .with_send_rate(self.send_rate)
            .with_byte_rate(self.byte_rate)
            .with_technique(technique)
            .with_convergence(convergence, CONVERGENCE_MS)
            .with_time_compensation(self.time_compensation)
    }
}

fn up_to<const MOST: i32>(text: &str) -> Result<Fx, String> {
    let value = text.trim().parse().ok().filter(|it| (Fx::ZERO..=Fx::from_int(MOST)).contains(it));
    value.ok_or_else(|| format!("it must be a number from 0 to {MOST}"))
}
