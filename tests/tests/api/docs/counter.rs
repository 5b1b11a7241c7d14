//! The example of a `Room` with a format of its own.

use std::sync::Arc;

use annals_store::{
    MemoryStorage, Policy, Room,
    model::{Format, InputError, Json, Patches, Submission},
};

struct Counter(i64);

impl Format for Counter {
    const NAME: &'static str = "counter";
    type Patch = i64;

    fn open(snapshot: &Json) -> Result<Self, InputError> {
        snapshot.to().map(Self)
    }

    fn apply(&mut self, step: i64) -> Result<(), InputError> {
        self.0 = self.0.checked_add(step).ok_or_else(|| InputError::invalid("it overflows"))?;
        Ok(())
    }

    fn snapshot(&self) -> Result<Json, InputError> {
        Json::of(&self.0)
    }

    fn size(&self) -> usize {
        20
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let storage = Arc::new(MemoryStorage::new());
    let room = Room::<Counter>::create(storage, "votes".parse()?, Json::of(&0)?, Policy::default())
        .await?;
    let mut feed = room.subscribe();

    let patches = Patches::of(&[2, 3])?;
    let edit = Submission { seq: None, client_id: "c1".parse()?, user_id: None, patches };
    let head = room.submit(vec![edit]).await?;

    assert_eq!(feed.recv().await?.seq, head);
    assert_eq!(room.read(|_, counter| counter.0).await?, 5);
    Ok(())
}

#[test]
fn the_counter_counts() {
    main().unwrap();
}
