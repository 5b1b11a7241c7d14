//! One hold: what it covers, its export and its release.

use annals_model::{
    DocInfo, HoldId, Timestamp,
    governance::{Action, Hold},
};
use leptos::prelude::*;

use super::reach;
use crate::{
    Frame, Html, Listing,
    ui::{Confirm, Header, Notice, Pager, Section, Table, Time, Tone, facts, link_to},
    words,
};

pub fn detail(frame: &Frame, hold: Hold, docs: Listing<DocInfo>) -> Html {
    frame.page(Section::Holds, "Hold", || {
        let here = frame.at("holds").join(hold.hold_id);
        let (export, action) = (here.join("export").to_string(), here.join("release"));
        let release = frame.is_admin().then(|| view! {
            <Confirm id="release" label="Release" question="Release this hold?" action danger=true>
                <p>"Unless another hold covers them, its documents can be erased again, and retention catches up."</p>
                <p>"Comments that were changed or deleted under it are lost at once, so export first."</p>
            </Confirm>
        });
        let facts = facts([
            ("Reason", view! { <bdi class="written">{hold.reason.clone()}</bdi> }.into_any()),
            ("Covers", reach(&hold)),
            ("Placed", view! { <Time at=hold.created_at /> }.into_any()),
            ("Reference", view! { <code>{hold.hold_id.to_string()}</code> }.into_any()),
        ]);
        let about = "Its export is a signed archive that includes the comments deleted under the hold.";
        let back = ("Holds", frame.at("holds"));
        view! {
            <Header title="Hold" about back>
                <a class="button primary" href=export>"Export the evidence"</a>
                {release}
            </Header>
            <div class="card">{facts}</div>
            <h2>"Documents that it covers now"</h2>
            {covered(frame, docs.items)}
            <Pager base=here next=docs.next is_first=docs.is_first />
        }
        .into_any()
    })
}

/// In place of a hold that is no longer in force.
pub fn released(frame: &Frame, id: HoldId, at: Timestamp) -> Html {
    frame.page(Section::Holds, "Released hold", || {
        let facts = facts([
            ("Released", view! { <Time at /> }.into_any()),
            ("Reference", view! { <code>{id.to_string()}</code> }.into_any()),
        ]);
        let about = "It keeps nothing any more. Its reason was deleted with it.";
        let back = ("Holds", frame.at("holds"));
        let audit = frame.at("audit").with("action", Action::HoldRelease.as_str()).to_string();
        view! {
            <Header title="Released hold" about back><a class="button" href=audit>"See who released it"</a></Header>
            <div class="card">{facts}</div>
        }
        .into_any()
    })
}

fn covered(frame: &Frame, docs: Vec<DocInfo>) -> AnyView {
    if docs.is_empty() {
        return view! {
            <Notice tone=Tone::Warning>
                "It covers no document yet. If it should, check the id: capitals and spaces count."
            </Notice>
        }
        .into_any();
    }
    let row = |doc: DocInfo| {
        view! {
            <tr>
                <th scope="row">{link_to(frame.at("docs"), doc.id.as_str())}</th>
                <td>{words::count(doc.head_seq.since(doc.earliest_seq), "edit", "edits")}</td>
                <td><Time at=doc.updated_at /></td>
            </tr>
        }
    };
    let rows = docs.into_iter().map(row).collect_view();
    view! { <div class="records"><Table label="Documents" headings=&["Document", "Kept", "Last edit"]>{rows}</Table></div> }
        .into_any()
}
