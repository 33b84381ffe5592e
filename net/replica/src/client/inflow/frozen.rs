//! The streams of updates that earlier releases sent, and what their clients said back.

#[path = "../../../../samples.rs"]
mod samples;

use serde_json::{Value, json};
use tercio_core::{Fx, decode, encode};

use self::samples::{assert_covers, bytes, typed};
use super::{Inflow, Update};
use crate::bits::BitWriter;
use crate::packet::{Feedback, Version, write_record};

fn meaning(Update { head, notices, records }: &Update) -> Value {
    let entity = |it: &Version| {
        let motion = [it.motion.position, it.motion.velocity, it.motion.acceleration];
        json!({ "generation": it.generation, "is_steered": it.is_steered, "motion": motion, "facts": it.facts })
    };
    let notices = notices.iter().map(|it| json!([it.tick, it.bytes]));
    let records = records.iter().map(|(slot, it)| json!([slot, it.as_ref().map(entity)]));
    json!({
        "number": head.number, "horizon": head.horizon, "tick": head.tick,
        "is_whole": head.is_whole, "is_sequel": head.is_sequel,
        "notices": notices.collect::<Value>(), "records": records.collect::<Value>(),
    })
}

/// The packet that says this to a client that holds what `inflow` does.
fn packet_of(Update { head, notices, records }: &Update, inflow: &Inflow) -> Vec<u8> {
    let (mut out, mut next) = (BitWriter::default(), 0);
    head.write(&mut out);
    out.number(notices.len() as u64);
    out.number(records.len() as u64);
    notices.iter().for_each(|notice| notice.write(&mut out, head.tick));
    for (slot, version) in records {
        out.number((slot - std::mem::replace(&mut next, slot + 1)) as u64);
        write_record(&mut out, inflow.grid, inflow.base(*slot, head.horizon), version.as_ref());
    }
    out.into_bytes()
}

#[test]
fn frozen_packets_and_feedback_keep_their_meaning_and_their_bytes() {
    for stream in
        samples::all("wire/updates.jsonl").chunk_by(|_, next| next.get("wishes").is_none())
    {
        let opening = bytes(&stream[0]["feedback"]);
        let wishes = decode::<Feedback>(&opening).unwrap().wishes.unwrap();
        assert_covers(&json!(wishes), &stream[0]["wishes"]);
        let mut inflow = Inflow::new(Fx::from_bits(typed(&stream[0]["precision"])), wishes.order);
        assert_eq!(inflow.feedback(wishes), opening);
        assert!(stream.len() > 1);
        for sample in &stream[1..] {
            let (packet, feedback) = (bytes(&sample["hex"]), bytes(&sample["feedback"]));
            assert_eq!(packet_of(&inflow.decode(&packet).unwrap(), &inflow), packet);
            assert_covers(&meaning(&inflow.take(&packet).unwrap()), &sample["update"]);
            assert_eq!(inflow.feedback(wishes), feedback);
            assert_eq!(encode(&decode::<Feedback>(&feedback).unwrap()), feedback);
        }
    }
}
