//! What a bot does for a custom game: it answers choices, and asks the script to play for it.

use tercio_core::Dice;
use tercio_rts::{Command, View, Widget};

use super::SECOND;

#[derive(Clone, Default)]
pub(super) struct ScriptedPlay {
    next: u32,
}

impl ScriptedPlay {
    pub fn play(&mut self, view: &View<'_>, seed: u64, commands: &mut Vec<Command>) {
        let player = view.seat().and_then(|seat| view.player(seat));
        let Some(player) = player.filter(|it| it.is_playing() && view.tick() >= self.next) else {
            return;
        };
        self.next = view.tick() + SECOND;
        for widget in view.widgets() {
            if let Widget::Choice { name, answers, .. } = widget {
                let stream = u64::from(view.tick()) << 16 | u64::from(player.seat().0);
                let answer = Dice::new(seed, stream).below(answers.len() as u32) as u16;
                commands.push(Command::Press { name: name.clone(), answer: Some(answer) });
            }
        }
        commands.extend(view.script().is_some_and(|it| it.drives_bots()).then_some(Command::Think));
    }
}
