//! One webhook's deliveries, and sending one again.

use annals_model::changes::{Delivery, DeliveryStatus, Webhook};
use leptos::prelude::*;

use crate::{
    Frame, Href, Html, Listing,
    ui::{Empty, Header, Pager, PostForm, Section, Table, Time},
    words,
};

pub fn page(frame: &Frame, webhook: &Webhook, deliveries: Listing<Delivery>) -> Html {
    frame.page(Section::Webhooks, "Deliveries", || {
        let home = frame.at("webhooks").join(webhook.webhook_id);
        let list = if deliveries.items.is_empty() {
            view! { <Empty title="No deliveries">"One appears here when an event happens."</Empty> }.into_any()
        } else {
            let rows = deliveries.items.into_iter().map(|it| row(frame, &home, it)).collect_view();
            let headings = &["Event", "Status", "#Attempts", "Last attempt", "_Actions"];
            view! { <Table label="Deliveries" headings>{rows}</Table> }.into_any()
        };
        let (title, back) = (super::address(frame, webhook), ("Webhooks", frame.at("webhooks")));
        view! {
            <Header title back about="The deliveries of the last seven days. One that fails is tried again for three days." />
            {super::events(webhook)}
            {list}
            <Pager base=home next=deliveries.next is_first=deliveries.is_first />
        }
        .into_any()
    })
}

fn row(frame: &Frame, home: &Href, delivery: Delivery) -> AnyView {
    let (class, status) = match delivery.status {
        DeliveryStatus::Pending => ("badge warning", "pending"),
        DeliveryStatus::Delivered => ("badge success", "delivered"),
        DeliveryStatus::Failed => ("badge danger", "failed"),
    };
    let next =
        delivery.next_attempt_at.map(|at| view! { <div><small>"Next: " <Time at /></small></div> });
    let action = home.join("deliveries").join(delivery.delivery_id).join("repeat").to_string();
    let repeat = frame
        .is_admin()
        .then(|| view! { <PostForm action><button class="button">"Repeat"</button></PostForm> });
    view! {
        <tr>
            <th scope="row">
                <details>
                    <summary>{delivery.r#type.to_string()}</summary>
                    <code class="payload">{delivery.data.as_str().to_owned()}</code>
                </details>
                <small><Time at=delivery.timestamp /></small>
            </th>
            <td><span class=class>{status}</span>{next}</td>
            <td class="number">{words::number(delivery.attempts.into())}</td>
            <td><div>{delivery.last_outcome}</div>{delivery.last_attempt_at.map(|at| view! { <small class="muted"><Time at /></small> })}</td>
            <td class="actions">{repeat}</td>
        </tr>
    }
    .into_any()
}
