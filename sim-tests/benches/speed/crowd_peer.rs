//! The peer for crowds: `dodgy_2d`, doing avoidance alone, with a uniform grid to find neighbours.
//!
//! Two blocks, 20 deep and 1.5 apart with ±0.2 of jitter, walk through each other for 150 steps of
//! 0.1 s. Radius 0.5, speed 2, the ten nearest neighbours within 3, time horizon 2.

use std::borrow::Cow;
use std::time::Instant;

use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use tercio::math::Dice;

const AGENTS: usize = 10_000;
const DEPTH: usize = 20;
const SPACING: f32 = 1.5;
const STEPS: usize = 150;
const STEP_SECONDS: f32 = 0.1;
const SPEED: f32 = 2.0;
const RANGE: f32 = 3.0;
const NEIGHBOURS: usize = 10;
/// The grid covers this many cells of `RANGE` each way, which is more than anyone can walk.
const GRID: [usize; 2] = [64, 160];

/// Nanoseconds per agent and step.
pub fn measure() -> f64 {
    let (mut agents, goals) = blocks();
    let options =
        AvoidanceOptions { obstacle_margin: 0.1, time_horizon: 2.0, obstacle_time_horizon: 1.0 };
    let mut cells: Vec<Vec<u32>> = vec![Vec::new(); GRID[0] * GRID[1]];
    let (mut velocities, mut near) = (Vec::new(), Vec::new());
    let began = Instant::now();
    for _ in 0..STEPS {
        cells.iter_mut().for_each(Vec::clear);
        for (index, agent) in agents.iter().enumerate() {
            let [x, y] = cell_of(agent.position);
            cells[y * GRID[0] + x].push(index as u32);
        }
        let mut neighbours = Vec::with_capacity(NEIGHBOURS);
        velocities.clear();
        for (index, (agent, goal)) in agents.iter().zip(&goals).enumerate() {
            nearest(&agents, &cells, index, &mut near);
            neighbours.clear();
            neighbours
                .extend(near.iter().map(|&(_, other)| Cow::Borrowed(&agents[other as usize])));
            let wish = (*goal - agent.position).normalize_or_zero() * SPEED;
            velocities.push(agent.compute_avoiding_velocity(
                &neighbours,
                &[],
                wish,
                SPEED,
                STEP_SECONDS,
                &options,
            ));
        }
        for (agent, &velocity) in agents.iter_mut().zip(&velocities) {
            agent.velocity = velocity;
            agent.position += velocity * STEP_SECONDS;
        }
    }
    began.elapsed().as_secs_f64() * 1e9 / (AGENTS * STEPS) as f64
}

fn blocks() -> (Vec<Agent>, Vec<Vec2>) {
    let mut dice = Dice::new(1, 0);
    let mut jitter = || dice.between(-200, 200) as f32 / 1000.0;
    let place = |index: usize| {
        let (side, within) = (if index < AGENTS / 2 { -1.0 } else { 1.0 }, index % (AGENTS / 2));
        let (rank, file) = ((within % DEPTH) as f32, (within / DEPTH) as f32);
        let position = Vec2::new(
            96.0 + side * (2.0 + rank * SPACING) + jitter(),
            50.0 + file * SPACING + jitter(),
        );
        let agent =
            Agent { position, velocity: Vec2::ZERO, radius: 0.5, avoidance_responsibility: 1.0 };
        (agent, position - Vec2::X * side * 60.0)
    };
    (0..AGENTS).map(place).unzip()
}

fn cell_of(position: Vec2) -> [usize; 2] {
    [
        ((position.x / RANGE) as usize).clamp(1, GRID[0] - 2),
        ((position.y / RANGE) as usize).clamp(1, GRID[1] - 2),
    ]
}

fn nearest(agents: &[Agent], cells: &[Vec<u32>], index: usize, near: &mut Vec<(f32, u32)>) {
    let (position, [x, y]) = (agents[index].position, cell_of(agents[index].position));
    near.clear();
    for row in y - 1..=y + 1 {
        for &other in cells[row * GRID[0] + x - 1..=row * GRID[0] + x + 1].iter().flatten() {
            let square = agents[other as usize].position.distance_squared(position);
            if square <= RANGE * RANGE && other as usize != index {
                near.push((square, other));
            }
        }
    }
    if near.len() > NEIGHBOURS {
        near.select_nth_unstable_by(NEIGHBOURS, |a, b| a.0.total_cmp(&b.0));
        near.truncate(NEIGHBOURS);
    }
}
