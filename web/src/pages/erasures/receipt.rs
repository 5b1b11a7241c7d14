//! One receipt, and how to check it without Annals.

use annals_model::{
    governance::{CommentFate, Receipt},
    signature::{PublicKey, Signed},
};
use leptos::prelude::*;

use super::{leftovers, shortfall, subject, totals};
use crate::{
    Frame, Html,
    islands::copy::Copyable,
    ui::{Card, Header, Notice, Section, Tone, facts},
    words,
};

/// `signer` is the server's key whose signature it bears, if there is one.
pub fn receipt(frame: &Frame, signed: Signed<Receipt>, signer: Option<PublicKey>) -> Html {
    frame.page(Section::Erasures, "Receipt", || {
        let receipt = signed.statement;
        let download = frame.at("erasures").join(receipt.receipt_id).join("download").to_string();
        let forged = signer.is_none().then(|| view! {
            <Notice tone=Tone::Danger>
                "The signature does not match: this receipt was changed outside Annals and proves nothing. Tell the operator."
            </Notice>
        });
        let left = leftovers(frame, receipt.counts, receipt.remains.clone());
        let title = format!("{} was erased", shortfall(receipt.counts).unwrap_or(subject(receipt.kind)));
        let (totals, particulars) = (totals(receipt.kind, receipt.counts), particulars(receipt, signer.is_some()));
        let back = ("Erasures", frame.at("erasures"));
        view! {
            <Header title="Receipt" about="It does not name what was erased, so it can be kept and passed on." back>
                <a class="button primary" href=download>"Download the receipt"</a>
            </Header>
            {forged}
            <Card title>{totals}{left}{particulars}</Card>
            {signer.map(offline)}
        }
        .into_any()
    })
}

fn particulars(receipt: Receipt, is_valid: bool) -> AnyView {
    let code = |text: String| view! { <code>{text}</code> }.into_any();
    let fate = |fate| match fate {
        CommentFate::Anonymize => "Kept, with no author",
        CommentFate::Delete => "Deleted",
    };
    let rows = [
        Some(("When", words::second(receipt.erased_at).into_any())),
        receipt
            .reason
            .map(|reason| ("Reason", view! { <bdi class="written">{reason}</bdi> }.into_any())),
        receipt.comments.map(|comments| ("Their comments", fate(comments).into_any())),
        receipt
            .redaction
            .and_then(|it| it.first_seq.map(|first| (first, it.last_seq.unwrap_or(first))))
            .map(|(first, last)| ("Changed", words::versions(first, last).into_any())),
        receipt.seq.filter(|_| receipt.redaction.is_none()).map(|seq| {
            ("History starts at", format!("Version {}", words::number(seq.get())).into_any())
        }),
        Some(("Reference", code(receipt.receipt_id.to_string()))),
        Some(("Fingerprint of the id", code(receipt.subject.to_string()))),
        is_valid.then(|| {
            ("Signature", view! { <span class="badge success">"Valid"</span> }.into_any())
        }),
    ];
    facts(rows.into_iter().flatten())
}

fn offline(key: PublicKey) -> AnyView {
    view! {
        <Card title="Check it without this server">
            <div>
                <p class="muted">"Anyone who has the downloaded file can run this. It fails if a single value was changed."</p>
                <Copyable text=format!("annals verify receipt.json --public-key {key}") />
            </div>
        </Card>
    }
    .into_any()
}
