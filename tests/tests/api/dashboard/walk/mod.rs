//! Every route that the dashboard lists, so that a new one is tested without being named here.

mod guards;
mod markup;
mod repeats;

use annals_tests::*;

use super::access::member_id;

/// A tenant with something for each kind of path to name.
struct Scene {
    t: Tenant,
    admin: Person,
    auditor: Person,
    segments: Vec<(&'static str, String)>,
}

impl Scene {
    fn new(mark: &str) -> Self {
        Self::of(tenant(), mark)
    }

    /// `mark` is in every id and text. It has no white space and no capitals.
    fn of(t: Tenant, mark: &str) -> Self {
        let named = |name: &str| format!("{name}{mark}");
        let (doc, user, thread, version) =
            (named("doc"), named("user"), named("thread"), named("version"));
        t.change(json!({"name": named(&unique())})).ok();
        let leaf = json!({"text": mark, mark: mark});
        let link = json!({"type": "link", "url": format!("https://example.com/{mark}"), "children": [leaf]});
        let typed = json!({"type": "insert_text", "path": [0, 0], "offset": 0, "text": mark});
        for (id, format, snapshot, patch) in [
            (&doc, "text", json!(mark), json!({"at": 0, "insert": mark})),
            (&named("slate"), "slate", json!([{"type": mark, "children": [leaf, link]}]), typed),
            (
                &named("json"),
                "json-patch",
                json!({mark: mark}),
                json!({"op": "add", "path": "/a", "value": leaf}),
            ),
            (&named("opaque"), "opaque", json!([{"type": mark, "children": [leaf]}]), json!(mark)),
        ] {
            t.create(id, format, snapshot);
            let entry = |seq: u64| json!({"seq": seq, "clientId": mark, "userId": user, "agent": (seq == 2).then_some(mark), "patches": [patch]});
            t.append(id, [entry(1), entry(2)]).ok();
        }
        let under_doc =
            |list: &str, id: &str| format!("/v1/docs/{}/{list}/{}", encode(&doc), encode(id));
        let message =
            json!({"id": mark, "createdAt": 1, "author": {"id": user, "name": mark}, "text": mark});
        t.put(
            &under_doc("comments", &thread),
            json!({"createdAt": 1, "quote": mark, "messages": [message]}),
        )
        .ok();
        t.put(&under_doc("comments", &named("shapeless")), json!({"createdAt": 2, mark: [mark]}))
            .ok();
        t.put(&under_doc("versions", &version), json!({"seq": 1})).ok();
        t.put("/v1/settings", json!({"retention": [{"prefix": mark, "maxAgeDays": 9}]})).ok();
        let key = t.post("/v1/keys", json!({"name": mark, "scopes": ["read"]})).ok();
        let hold = t
            .post("/v1/holds", json!({"kind": "document", "id": named("json"), "reason": mark}))
            .ok();
        t.type_text(&named("gone"), "x");
        let receipt = t
            .post("/v1/erasures", json!({"kind": "document", "id": named("gone"), "reason": mark}))
            .ok();

        let email = || format!("{}@example.com", named(&unique()));
        let [admin, auditor, spare] = ["admin", "auditor", "auditor"].map(|role| {
            let mut person = Person::stranger(t.node());
            person.email = email();
            person.join(&t, role)
        });
        t.invite(&email(), "auditor");
        let invitation =
            t.list("/v1/audit?action=member.invite")[0]["details"]["invitationId"].clone();
        let (webhook, delivery) = t.webhook_with_delivery();
        let marked = json!({"url": format!("{}?{mark}", Receiver::shared().url), "events": ["document.restored"]});
        t.post("/v1/webhooks", marked).ok();
        let segments = vec![
            ("{webhookId}", webhook),
            ("{deliveryId}", delivery),
            ("{tenantId}", t.id().to_owned()),
            ("{id}", doc),
            ("{userId}", user),
            ("{commentId}", thread),
            ("{name}", version),
            ("{keyId}", key.str("keyId").to_owned()),
            ("{holdId}", hold.str("holdId").to_owned()),
            ("{receiptId}", receipt.str("receiptId").to_owned()),
            ("{memberId}", member_id(&spare)),
            ("{invitationId}", invitation.as_str().unwrap().to_owned()),
            ("{token}", named("token")),
        ];
        Self { t, admin, auditor, segments }
    }

    fn path(&self, route: &str) -> String {
        let fill =
            |path: String, (name, value): &(&str, String)| path.replace(name, &encode(value));
        let path = self.segments.iter().fold(route.to_owned(), fill);
        assert!(!path.contains('{'), "the scene has nothing for a segment of {route}");
        path
    }
}
