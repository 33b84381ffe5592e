//! The custom game of `replays/corpus/herald-v2.custom`. That file's hashes rest on this code.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tercio::math::Fx;
use tercio::rts::{Extension, Hit, Owner, Refusal, Triggered, UnitId, Widget, World};
use tercio::{Game, SeatId, SetupError, Start};

/// A knight beats a rat and falls to an ogre. The herald counts each hook that tells of him.
#[derive(Clone, Serialize, Deserialize)]
pub struct Herald {
    knight: UnitId,
    heard: BTreeMap<String, i64>,
}

impl Herald {
    fn hear(&mut self, hook: impl Into<String>) {
        *self.heard.entry(hook.into()).or_default() += 1;
    }
}

impl Extension for Herald {
    const GAME: Game = Game::new("herald", 1);
    type Command = ();

    fn new(world: &mut World, _: &Start) -> Result<Self, SetupError> {
        let (kind, gate) = (world.rules().require_unit("knight")?, world.landmark("gate")?);
        let knight = world.spawn(SeatId(0), kind, gate).expect("the gate is clear");
        let (name, label, hint) = ("toast".into(), "Toast".into(), String::new());
        world.show(None, Widget::Button { name, label, hint }).expect("it is the only widget");
        Ok(Self { knight, heard: BTreeMap::new() })
    }

    fn on_press(
        &mut self,
        world: &mut World,
        _: SeatId,
        _: &str,
        _: Option<u16>,
    ) -> Result<(), Refusal> {
        self.hear("on_press");
        let merry = world.rules().status_type("merry").ok_or(Refusal::Malformed)?;
        world.add_status(self.knight, merry, Some(Fx::ONE), None);
        Ok(())
    }

    fn on_chat(&mut self, world: &mut World, _: SeatId, text: &str) -> Result<(), Refusal> {
        self.hear("on_chat");
        let foe = world.rules().unit_type(&text[1..]).ok_or(Refusal::Malformed)?;
        let at = world.landmark("den").map_err(|_| Refusal::Malformed)?;
        world.spawn(Owner::Creeps, foe, at);
        Ok(())
    }

    fn on_hit(&mut self, _: &mut World, hit: &mut Hit) {
        self.hear("on_hit");
        hit.set_damage(hit.damage() + u32::from(hit.is_weapon()));
    }

    fn on_trigger(&mut self, _: &mut World, triggered: &Triggered) {
        if triggered.unit == self.knight {
            self.hear(format!("{:?}", triggered.trigger));
        }
    }

    fn statistics(&self, _: SeatId) -> Vec<(String, i64)> {
        self.heard.clone().into_iter().collect()
    }
}
