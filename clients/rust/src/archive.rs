//! Importing and exporting archives, as streams.

use std::{io, sync::mpsc};

use annals_model::{DocId, HoldId, archive::Imported};
use bytes::Bytes;
use futures_util::{Stream, TryStreamExt};
use reqwest::{Body, Method, RequestBuilder, header::CONTENT_TYPE};

use crate::{Client, Error, Result, reply, retry::Repeat};

const MEDIA_TYPE: &str = "application/x-ndjson";

/// What an export has. Start from `default()`, which is every document.
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// Only this document.
    pub doc: Option<DocId>,
    /// Only what this legal hold covers. It cannot be combined with `doc`.
    pub hold: Option<HoldId>,
    /// Also the snapshots that replaying the entries gives.
    pub all_snapshots: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImportOptions {
    /// Also import documents whose ids were erased.
    pub recreate: bool,
}

impl Client {
    /// Sends an uncompressed archive as it is read, so the call is never retried.
    ///
    /// If `archive` fails, the request is broken off rather than ended, so the server does not
    /// take the part for the whole, and the error is [`Error::Source`].
    pub async fn import(
        &self,
        archive: impl Stream<Item = io::Result<Bytes>> + Send + 'static,
        options: ImportOptions,
    ) -> Result<Imported> {
        let (report, failure) = mpsc::channel();
        let body = archive.map_err(move |error| {
            let stand_in = io::Error::from(error.kind());
            // Nobody listens once the call has returned.
            report.send(error).ok();
            stand_in
        });
        let request = self.transport.uploads.post(self.route(&["import"]));
        let request = request
            .query(&[("recreate", options.recreate.then_some(true))])
            .header(CONTENT_TYPE, MEDIA_TYPE)
            .body(Body::wrap_stream(body));
        let outcome = reply::json(request).await;
        outcome.map_err(|error| failure.try_recv().map_or(error, Error::Source))
    }

    /// The archive of one document, or of all. The stream fails if the server breaks off.
    pub async fn export(
        &self,
        doc: Option<&DocId>,
    ) -> Result<impl Stream<Item = Result<Bytes>> + Send + use<>> {
        self.export_with(ExportOptions { doc: doc.cloned(), ..Default::default() }).await
    }

    /// As [`Client::export`], of what a legal hold covers.
    pub async fn export_hold(
        &self,
        hold: HoldId,
    ) -> Result<impl Stream<Item = Result<Bytes>> + Send + use<>> {
        self.export_with(ExportOptions { hold: Some(hold), ..Default::default() }).await
    }

    /// As [`Client::export`], with every choice.
    pub async fn export_with(
        &self,
        ExportOptions { doc, hold, all_snapshots }: ExportOptions,
    ) -> Result<impl Stream<Item = Result<Bytes>> + Send + use<>> {
        let request = match &doc {
            Some(doc) => self.call_doc(Method::GET, doc, &["export"]),
            None => self.call(Method::GET, &["export"]),
        };
        let snapshots = all_snapshots.then_some("all");
        let request = request.query(&[("hold", hold)]).query(&[("snapshots", snapshots)]);
        self.run(Repeat::Harmless, request, download).await
    }
}

async fn download(request: RequestBuilder) -> Result<impl Stream<Item = Result<Bytes>> + Send> {
    let response = reply::send(request).await?;
    if !reply::has_type(&response, MEDIA_TYPE) {
        return Err(reply::unexpected(response.status(), "it is not an archive"));
    }
    Ok(response.bytes_stream().map_err(Error::transport))
}
