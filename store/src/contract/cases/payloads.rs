//! Payloads come back byte for byte, which rules out parsing them or storing them as `jsonb`.

use super::prelude::*;

cases![
    patches_come_back_byte_for_byte,
    snapshots_come_back_byte_for_byte,
    threads_come_back_byte_for_byte,
    authors_come_back_byte_for_byte,
];

/// JSON that changes, or is refused, when it is parsed and written again.
fn awkward() -> Vec<String> {
    let mut payloads = Vec::from(
        [
            r#"{"z":1,"a":2,"z":3}"#,
            "[1e400,18446744073709551616,1.0,-0,1E+2,0.10]",
            r#""\u0000 \ud800 \/ \u00e9 é 😀 '\\""#,
            "null",
        ]
        .map(String::from),
    );
    // As deep as the limit allows inside a list of patches or a thread, and larger than a page.
    payloads.push("[".repeat(511) + &"]".repeat(511));
    payloads.push(format!(r#""{}""#, "long ".repeat(20_000)));
    payloads
}

async fn patches_come_back_byte_for_byte(s: Probe) -> Verdict {
    let id = s.doc("doc", 0, &[]).await?;
    let log: Vec<_> = (1..)
        .zip(awkward().into_iter().chain([String::new()]))
        .map(|(at, payload)| Entry { patches: patches(&format!("[{payload}]")), ..entry(at) })
        .collect();
    s.append(&id, None, &log).await?;
    same_edits("load", &s.latest(&id).await?.entries, &log)?;
    same_edits("history", &s.slice(&id, Range::ALL).await?.entries, &log)?;
    same_edits("entries", &found(s.entries(&id, Range::ALL, Budget::REPLY).await)?.entries, &log)
}

async fn snapshots_come_back_byte_for_byte(s: Probe) -> Verdict {
    for (number, payload) in awkward().into_iter().enumerate() {
        let id = s.id(&number.to_string());
        let [first, later] = [0, 1].map(|at| Snapshot { seq: seq(at), state: json(&payload) });
        s.create_doc(new_doc(&id, first.clone())).await?;
        s.append(&id, None, &[entry(1)]).await?;
        s.save_snapshot(&id, None, &later, OnExisting::Refuse).await?;
        same("the first snapshot", s.slice(&id, Range::ALL).await?.snapshot, first)?;
        same("a saved snapshot", s.latest(&id).await?.snapshot, later)?;
    }
    Ok(())
}

async fn threads_come_back_byte_for_byte(s: Probe) -> Verdict {
    let id = s.doc("doc", 0, &[]).await?;
    for payload in awkward() {
        let thread = thread_of("t", "1000", &payload);
        s.put_thread(&id, &thread).await?;
        same("comment", s.comment(&id, thread.id()).await?.as_ref(), Some(&thread))?;
        same("list_comments", s.threads(&id).await?, vec![thread])?;
    }
    Ok(())
}

async fn authors_come_back_byte_for_byte(s: Probe) -> Verdict {
    let id = s.doc("doc", 0, &[]).await?;
    let longest = "é".repeat(256);
    let log: Vec<_> = (1..)
        .zip(SIMILAR_NAMES.into_iter().chain(["NULL", &longest]))
        .map(|(at, name)| Entry { client_id: parse(name), user_id: Some(parse(name)), ..entry(at) })
        .collect();
    s.append(&id, None, &log).await?;
    same_edits("load", &s.latest(&id).await?.entries, &log)
}
