//! Whatever broke meanwhile, a webhook hears of each document and of its last edit.

use annals_tests::*;
use fastrand::Rng;

use super::world::World;

/// The documents that it hears of are those made or edited from now on.
pub fn subscribe(world: &World, rng: &mut Rng) -> (Receiver, Vec<Value>) {
    let receiver = Receiver::start();
    let webhook = json!({"url": receiver.url, "events": ["document.created", "document.updated"]});
    world.ask("POST", "/v1/webhooks", &webhook, &[201], rng);
    (receiver, documents(world, rng))
}

fn documents(world: &World, rng: &mut Rng) -> Vec<Value> {
    world.ask("GET", "/v1/docs?limit=1000", &Value::Null, &[200], rng).reply.array("items").to_vec()
}

pub fn wait_for_all((receiver, before): &(Receiver, Vec<Value>), world: &World, rng: &mut Rng) {
    for doc in documents(world, rng) {
        let is = |kind: &str, it: &Value| it["type"] == kind && it["data"]["uid"] == doc["uid"];
        let earlier = before.iter().find(|earlier| earlier["uid"] == doc["uid"]);
        if earlier.is_none() {
            receiver
                .wait_for(&format!("the creation of {doc} comes"), |it| is("document.created", it));
        }
        if doc["headSeq"] != earlier.map_or(json!(0), |earlier| earlier["headSeq"].clone()) {
            receiver.wait_for(&format!("the head of {doc} comes"), |it| {
                is("document.updated", it) && it["data"]["headSeq"] == doc["headSeq"]
            });
            world.count("heads delivered", 1);
        }
    }
    assert!(world.counted("heads delivered") > 0);
}
