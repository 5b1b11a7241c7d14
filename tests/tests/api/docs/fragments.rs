//! The examples that are a few lines each, with what they take for granted.

use std::sync::Arc;

use annals::Config;
use annals_client::{Client, Event};
use annals_model::{DocId, Seq, Uid};
use annals_store::{CollabStorage, MemoryStorage, contract};
use annals_tests::{block_on, tenant};
use futures_util::TryStreamExt;

use crate::{
    commands::mock::{Mock, reply},
    example::adapter::MapStorage,
};

type Outcome = Result<(), Box<dyn std::error::Error>>;

async fn check_some(storage: Arc<dyn CollabStorage>) {
    let cases = contract::cases().filter(|case| case.needs.is_none());
    assert_eq!(contract::check(storage, cases).await, []);
}

async fn serve() -> Outcome {
    let storage = Arc::new(MapStorage::default());
    let listen = "127.0.0.1:0".parse()?;
    let server =
        annals::start(Config { storage: Some(storage), listen, ..Config::from_env()? }).await?;
    println!("http://{}", server.address());
    server.stop().await?;
    Ok(())
}

async fn load(url: String, api_key: String) -> Outcome {
    let client = annals_client::Client::new(&url, &api_key)?;
    match client.load(&"essay".parse()?).await? {
        Some(doc) => println!("{} entries after seq {}", doc.entries.len(), doc.snapshot_seq),
        None => println!("no such document"),
    }
    Ok(())
}

async fn edit(url: String, api_key: String) -> Outcome {
    use std::sync::Arc;

    use annals_client::{
        Client, HttpStorage,
        model::{Json, Patches, Submission, format::text::Text},
        store::{CollabStorage, Policy, Room},
    };

    let storage = Arc::new(HttpStorage::new(Client::new(&url, &api_key)?));
    storage.init().await?;
    let room =
        Room::<Text>::create(storage, "notes".parse()?, Json::of("")?, Policy::default()).await?;

    let patches = Patches::parse(r#"[{"at": 0, "insert": "Hi"}]"#)?;
    let edit = Submission { seq: None, client_id: "c1".parse()?, user_id: None, patches };
    room.submit(vec![edit]).await?;
    assert_eq!(room.read(|_, text| text.content()).await?, "Hi");
    Ok(())
}

async fn follow(client: &Client, id: DocId, uid: Uid, head_seq: Seq) -> Outcome {
    let mut events = std::pin::pin!(client.events(&id, uid, head_seq).await?);
    while let Some(event) = events.try_next().await? {
        match event {
            Event::Entry(entry) => println!("{}", entry.seq),
            Event::Comment { .. } | Event::Resumed => { /* list the threads again */ }
            Event::Erased => println!("erased"),
            _ => {}
        }
    }
    Ok(())
}

#[test]
fn the_librarys_examples_run() {
    block_on(check_some(Arc::new(MemoryStorage::new())));
    block_on(serve()).unwrap();
}

#[test]
fn the_clients_examples_run() {
    let t = tenant();
    t.type_text("essay", "Hi");
    block_on(load(t.url(), t.key().to_owned())).unwrap();
    block_on(edit(t.url(), t.key().to_owned())).unwrap();
    assert_eq!(t.state("notes", None), "Hi");
}

#[test]
fn the_example_of_events_ends_with_its_document() {
    let entry = r#"{"seq":1,"clientId":"c","createdAt":0,"patches":[]}"#;
    let events = format!("event: entry\ndata: {entry}\n\nevent: erased\ndata: {{}}\n\n");
    let server = Mock::always(reply(200, "text/event-stream", &events));
    let client = Client::new(&server.url, "key").unwrap();
    block_on(follow(&client, "a".parse().unwrap(), Uid(Default::default()), Seq::ZERO)).unwrap();
    assert_eq!(server.requests().len(), 1);
}
