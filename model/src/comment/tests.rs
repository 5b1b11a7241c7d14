use super::*;

fn thread(json: &str) -> Result<Thread, InputError> {
    Thread::new("7".parse().unwrap(), Json::parse(json).unwrap())
}

#[test]
fn any_object_with_a_time_is_a_thread() {
    for json in [
        r#"{"createdAt":1000}"#,
        r#"{"id":7,"createdAt":"1970-01-01T00:00:01Z"}"#,
        r#"{"\ud800":1e400,"id":"7","created\u0041t":1000}"#,
    ] {
        let thread = thread(json).unwrap();
        assert_eq!((thread.key().created_at.millis(), thread.json().as_str()), (1000, json));
    }
}

#[test]
fn refusals_name_the_cause() {
    for (json, cause) in [
        ("[1000]", "JSON object"),
        ("{}", "`createdAt`"),
        (r#"{"createdAt":"today"}"#, "createdAt: must be a time"),
        (r#"{"createdAt":1,"id":"8"}"#, "another id"),
    ] {
        assert!(thread(json).unwrap_err().to_string().contains(cause), "{json}");
    }
}

/// Checks what is left of a thread's `members` without Ann's name, and without her messages.
fn check(members: &str, anonymous: &str, deleted: Option<&str>) {
    let whole = |members: &str| format!(r#"{{"createdAt":1,{members}}}"#).replace(",}", "}");
    let is_ann = |user: &crate::UserId, _| user.as_str() == "ann";
    let thread = thread(&whole(members)).unwrap();
    let mut others = thread.commenters();
    others.retain(|user, _| !is_ann(user, None));

    let rest = thread.without_authors(is_ann);
    assert_eq!(rest.json().as_str(), whole(anonymous));
    assert_eq!(rest.commenters(), others);
    assert_eq!(rest.without_messages(is_ann), Some(rest));

    let rest = thread.without_messages(is_ann);
    assert_eq!(rest.as_ref().map(|rest| rest.json().as_str().to_owned()), deleted.map(whole));
    assert_eq!(rest.map(|rest| rest.commenters()).unwrap_or_default(), others);
}

#[test]
fn a_message_loses_its_whole_author_in_every_shape() {
    for list in ["comments", "messages", "replies"] {
        for author in [
            r#""userId":"ann","userName":"Ann","email":"a@example.com""#,
            r#""authorId":"\u0061nn","author":"Ann","author_email":"a@example.com""#,
            r#""auth\u006fr":{"id":"ann","name":"Ann"}"#,
            r#""userId":"ann","userId":null"#,
        ] {
            let bob = r#"{"userId":"bob","userName":"Bob","body":"\ud800","n":1e400}"#;
            check(
                &format!(r#""{list}":[{{{author},"text":"a","authoredAt":1.0}},{bob},7]"#),
                &format!(r#""{list}":[{{"text":"a","authoredAt":1.0}},{bob},7]"#),
                Some(&format!(r#""{list}":[{bob},7]"#)),
            );
        }
    }
}

#[test]
fn a_thread_goes_with_its_last_message() {
    check(r#""userId":"ann","content":[1],"at":4"#, r#""content":[1],"at":4"#, None);
    check(r#""comments":[{"userId":"ann","text":"a"}]"#, r#""comments":[{"text":"a"}]"#, None);
}

#[test]
fn replies_outlive_the_message_that_they_answer() {
    let replies = r#""replies":[{"userId":"bob","text":"b"}]"#;
    check(
        &format!(r#""userId":"ann","text":"a","at":4,{replies}"#),
        &format!(r#""text":"a","at":4,{replies}"#),
        Some(&format!(r#""at":4,{replies}"#)),
    );
    check(
        &format!(r#""comments":[{{"id":1,"userId":"ann","html":"a",{replies}}}]"#),
        &format!(r#""comments":[{{"id":1,"html":"a",{replies}}}]"#),
        Some(&format!(r#""comments":[{{"id":1,{replies}}}]"#)),
    );
}

#[test]
fn whoever_began_or_resolved_a_thread_is_taken_out_too() {
    check(r#""userId":"ann","comments":[]"#, r#""comments":[]"#, Some(r#""comments":[]"#));
    check(r#""resolvedBy":{"id":"ann","name":"Ann"}"#, "", Some(""));
    check(r#""resolvedBy":"ann""#, "", Some(""));
}

#[test]
fn a_person_is_found_in_any_role_and_at_any_depth() {
    for (members, rest) in [
        (
            r#""notes":[{"userId":"ann","n":1}],"\ud800":"ann""#,
            r#""notes":[{"n":1}],"\ud800":"ann""#,
        ),
        (
            r#""data":{"user":{"id":"ann","name":"Ann"},"pin":2},"comments":[]"#,
            r#""data":{"pin":2},"comments":[]"#,
        ),
        (
            r#""createdBy":"ann","createdByName":"Ann","name":"Title","comments":[]"#,
            r#""name":"Title","comments":[]"#,
        ),
        (
            r#""m":{"assignee_id":"ann","assignee_name":"Ann","owner":"bob"}"#,
            r#""m":{"owner":"bob"}"#,
        ),
        (
            r#""subscribers":["bob","ann"],"sortBy":"ann""#,
            r#""subscribers":["bob"],"sortBy":"ann""#,
        ),
        (
            r#""reactions":[{"emoji":"a","users":[{"id":"ann"},{"id":"bob"}]}]"#,
            r#""reactions":[{"emoji":"a","users":[{"id":"bob"}]}]"#,
        ),
        (
            r#""reactions":[{"emoji":"a","userIds":["ann"]},{"emoji":"b","userId":"ann"}]"#,
            r#""reactions":[]"#,
        ),
        (r#""reactions":{"👍":["ann"],"🎉":["ann","bob"]}"#, r#""reactions":{"🎉":["bob"]}"#),
        (
            r#""reactionsByUser":{"ann-a":{"userId":"ann"},"bob-a":{"userId":"bob"}}"#,
            r#""reactionsByUser":{"bob-a":{"userId":"bob"}}"#,
        ),
        (
            r#""userId":"bob","userName":"Bob","body":[{"type":"mention","attrs":{"id":"ann","label":"Ann"}},{"type":"mention","id":"ann"}]"#,
            r#""userId":"bob","userName":"Bob","body":[{"type":"mention","attrs":{"id":"annals:erased"}},{"type":"mention","id":"annals:erased"}]"#,
        ),
    ] {
        let whole = thread(&format!(r#"{{"createdAt":1,{members}}}"#)).unwrap();
        assert_eq!(whole.commenters().get(&"ann".parse().unwrap()), Some(&0), "{members}");
        check(members, rest, Some(rest));
    }
}

#[test]
fn a_shape_that_requires_an_id_gets_one_that_is_nobodys() {
    for (message, rest) in [
        (
            r#""type":"comment","userId":"ann","body":"a""#,
            r#""type":"comment","userId":"annals:erased","body":"a""#,
        ),
        (
            r#""data":{"userId":"ann","userName":"Ann"},"content":"a""#,
            r#""data":{"userId":"annals:erased"},"content":"a""#,
        ),
    ] {
        let [members, rest] = [message, rest].map(|it| format!(r#""comments":[{{{it}}}]"#));
        check(&members, &rest, None);
    }
}

#[test]
fn user_1_is_not_message_1() {
    let json =
        r#"{"createdAt":1,"comments":[{"id":"1","threadId":1,"userId":"2","text":"See page 1"}]}"#;
    let (thread, user) = (thread(json).unwrap(), "1".parse().unwrap());
    assert_eq!(thread.without_authors(|it, _| *it == user), thread);
    assert!(!thread.has_trace_of(&user));
}

#[test]
fn an_id_in_a_text_or_an_unknown_field_is_a_trace() {
    let has_trace = |members| {
        thread(&format!(r#"{{"createdAt":1,{members}}}"#))
            .unwrap()
            .has_trace_of(&"ann".parse().unwrap())
    };
    for members in [
        r#""text":"Ask @ann.""#,
        r#""pinnedFor":["ann"]"#,
        r#""votes":{"ann":1}"#,
        r#""k":"\u0061nn""#,
    ] {
        assert!(has_trace(members), "{members}");
    }
    assert!(!has_trace(r#""text":"See the annex","userId":"annals:erased""#));
}

#[test]
fn rich_text_is_read_as_text() {
    for body in [
        r#"{"type":"doc","content":[{"type":"paragraph","content":[{"type":"text","text":"Hi "},{"type":"mention","attrs":{"id":"7","label":"bo"}}]},{"type":"bulletList","content":[{"type":"listItem","content":[{"type":"paragraph","content":[{"type":"text","text":"a.example"}]}]}]}]}"#,
        r#"{"version":1,"content":[{"type":"paragraph","children":[{"text":"Hi "},{"type":"mention","kind":"user","id":"bo"}]},{"type":"paragraph","children":[{"type":"link","url":"a.example"}]}]}"#,
        r#"[{"type":"paragraph","content":[{"type":"text","text":"Hi @bo"}],"children":[{"type":"paragraph","content":[{"type":"link","href":"/","content":[{"type":"text","text":"a.example"}]}]}]}]"#,
    ] {
        let messages = thread(&format!(r#"{{"createdAt":1,"body":{body}}}"#)).unwrap().messages();
        assert_eq!(messages[0].text.as_deref(), Some("Hi @bo\na.example"));
    }
}

#[test]
fn the_deepest_thread_is_read_to_its_end() {
    let nested = |last| r#""replies":[{"#.repeat(255) + last + &"}]".repeat(255);
    let emptied = r#""replies":[{"#.repeat(254) + r#""replies":[]"# + &"}]".repeat(254);
    check(&nested(r#""userId":"ann","text":"a""#), &nested(r#""text":"a""#), Some(&emptied));
}

#[test]
fn messages_can_be_chosen_by_their_time() {
    let json = r#"{"createdAt":1,"userId":"ann","replies":[{"createdAt":9,"userId":"ann"}]}"#;
    let rest = thread(json).unwrap().without_authors(|_, at| at.unwrap().millis() < 5);
    assert_eq!(rest.json().as_str(), json.replacen(r#""userId":"ann","#, "", 1));
}

#[test]
fn messages_are_read_in_order_without_their_replies() {
    let thread = thread(
        r#"{"createdAt":1,"authorId":"cy","comments":[
            {"author":{"id":42,"name":"Ann"},"body":"a","createdAt":2,"replies":[{"text":"b"}]},
            {"userId":"42","content":{"rich":true}}
        ]}"#,
    )
    .unwrap();
    let [first, reply, rich] = &thread.messages()[..] else { panic!("three messages") };
    let json = r#"{"author":{"id":42,"name":"Ann"},"body":"a","createdAt":2}"#;
    let expected = Message {
        edited_at: None,
        deleted_at: None,
        author: "42".parse().ok(),
        author_name: Some("Ann".into()),
        created_at: serde_json::from_str("2").ok(),
        text: Some("a".into()),
        json: Json::parse(json).unwrap(),
    };
    assert_eq!(first, &expected);
    assert_eq!((&reply.author, reply.text.as_deref()), (&None, Some("b")));
    assert_eq!((&rich.author, &rich.text), (&expected.author, &None));
    let counts = [("42", 2), ("cy", 0)].map(|(user, count)| (user.parse().unwrap(), count));
    assert_eq!(thread.commenters(), counts.into());
}

#[test]
fn either_field_resolves_a_thread() {
    for (members, expected) in [
        (r#""resolved":true"#, true),
        (r#""resolvedAt":5"#, true),
        (r#""resolvedAt":null"#, false),
        (r#""resolved":false,"resolvedAt":5"#, false),
        (r#""text":"a""#, false),
    ] {
        let thread = thread(&format!(r#"{{"createdAt":1,{members}}}"#)).unwrap();
        assert_eq!(thread.is_resolved(), expected, "{members}");
    }
}

/// Checks a thread's `members` after an amendment at the millisecond 9, by `root`.
#[track_caller]
fn check_amended(members: &str, amendment: Amendment, expected: Result<&str, &str>) {
    let whole = |members: &str| format!(r#"{{"createdAt":1,"\ud800":1e400,{members}}}"#);
    let at = Timestamp::from_millis(9).unwrap();
    let by = Amender { id: "root".parse().unwrap(), name: "Root", at, fresh_id: uuid::Uuid::nil() };
    let old = thread(&whole(members)).unwrap();
    match (old.amended(&amendment, &by), expected) {
        (Ok(new), Ok(expected)) => {
            assert_eq!(new.json().as_str(), whole(expected));
            match amendment {
                Amendment::Resolve => assert!(new.is_resolved()),
                Amendment::Reopen => assert!(!new.is_resolved()),
                Amendment::Edit { .. } => assert_eq!(new.commenters(), old.commenters()),
                Amendment::Reply(_) => {
                    assert_eq!(new.messages().len(), old.messages().len() + 1);
                    assert_eq!(new.commenters()[&by.id], 1);
                }
            }
        }
        (Err(error), Err(cause)) => assert!(error.to_string().contains(cause), "{error}"),
        (got, expected) => panic!("expected {expected:?}, got {got:?}"),
    }
}

#[test]
fn a_reply_takes_the_shape_of_the_messages_before_it() {
    let reply = || Amendment::Reply(" a\r\n\"b\" ".into());
    for (list, first, second) in [
        (
            "comments",
            r#"{"id":"m","author":{"id":"ann","email":"a@example.com"},"body":"x","n":1.0}"#,
            r#"{"id":"00000000-0000-0000-0000-000000000000","author":{"id":"root","name":"Root"},"body":"a\n\"b\"","createdAt":9}"#,
        ),
        (
            "messages",
            r#"{"id":4,"authorId":7,"authorName":"Ann","content":"x","createdAt":"2024-01-01T00:00:00Z"}"#,
            r#"{"id":9,"authorId":"root","authorName":"Root","content":"a\n\"b\"","createdAt":"1970-01-01T00:00:00.009Z"}"#,
        ),
        ("replies", r#"{"text":"x"}"#, r#"{"text":"a\n\"b\"","createdAt":9,"userId":"root"}"#),
    ] {
        let (old, new) =
            (format!(r#""{list}":[{first}]"#), format!(r#""{list}":[{first},{second}]"#));
        check_amended(&old, reply(), Ok(&new));
    }
    let second = r#"[{"createdAt":9,"text":"a\n\"b\"","userId":"root"}]"#;
    for (old, kept, list) in [
        (r#""text":"x""#, r#""text":"x""#, "replies"),
        (r#""text":"x","messages":[]"#, r#""text":"x""#, "messages"),
        (r#""text":"x","replies":0"#, r#""text":"x","replies":0"#, "messages"),
    ] {
        check_amended(old, reply(), Ok(&format!(r#"{kept},"{list}":{second}"#)));
    }
    check_amended(r#""comments":[{"body":{"rich":1}}]"#, reply(), Err("only the editor"));
    check_amended(r#""notes":["x"]"#, reply(), Err("only the editor"));
    check_amended(r#""text":"x""#, Amendment::Reply(" \r\n".into()), Err("cannot be empty"));
}

#[test]
fn an_edit_changes_one_text_and_says_so() {
    let edit = |message, text: &str| Amendment::Edit { message, text: text.into() };
    let old = r#""text":"a","replies":[7,{"body":"\u0062","replies":[{"body":"c"}]},{"body":[]}]"#;
    let new = old.replace(r#""a""#, r#""z""#) + r#","editedAt":9"#;
    check_amended(old, edit(0, "z"), Ok(&new));
    check_amended(old, edit(2, "z"), Ok(&old.replace(r#""c""#, r#""z","editedAt":9"#)));
    check_amended(old, edit(1, "b\r\n"), Ok(old));
    check_amended(old, edit(1, ""), Err("cannot be empty"));
    check_amended(old, edit(3, "z"), Err("only the editor"));
    check_amended(old, edit(4, "z"), Err("is gone"));

    let line = |text| format!(r#"{{"type":"paragraph","children":[{text}]}}"#);
    let rich = |last, rest| {
        format!(
            r#""comments":[{{"body":{{"version":1,"content":[{},{}]}}{rest}}}]"#,
            line(r#"{"text":"a","bold":true}"#),
            line(last)
        )
    };
    check_amended(
        &rich(r#"{"text":"b"}"#, ""),
        edit(0, "a\nc"),
        Ok(&rich(r#"{"text":"c"}"#, r#","editedAt":9"#)),
    );
}

#[test]
fn resolving_uses_the_fields_that_the_thread_has() {
    for (open, resolved) in [
        (r#""resolved":false"#, r#""resolved":true"#),
        (r#""resolved":0"#, r#""resolved":1"#),
        (r#""resolvedAt":null,"resolvedBy":null"#, r#""resolvedAt":9,"resolvedBy":"root""#),
        (r#""resolved":false,"resolvedAt":null"#, r#""resolved":true,"resolvedAt":9"#),
    ] {
        check_amended(open, Amendment::Resolve, Ok(resolved));
        check_amended(resolved, Amendment::Reopen, Ok(open));
        check_amended(open, Amendment::Reopen, Ok(open));
    }
    let tiptap = |at, rest| format!(r#""updatedAt":{at},"data":{{}},"comments":[]{rest}"#);
    let resolved = r#","resolvedAt":"1970-01-01T00:00:00.009Z""#;
    check_amended(&tiptap(1, r#","resolved":true"#), Amendment::Resolve, Ok(&tiptap(9, resolved)));
    check_amended(&tiptap(1, resolved), Amendment::Reopen, Ok(&tiptap(9, "")));
    check_amended(r#""deletedAt":4"#, Amendment::Resolve, Err("has been deleted"));
    check_amended(r#""x":1"#, Amendment::Resolve, Ok(r#""x":1,"resolved":true,"resolvedAt":9"#));
    check_amended(r#""resolvedAt":4"#, Amendment::Resolve, Ok(r#""resolvedAt":4"#));
}
