//! Erasing documents, histories and users.

mod receipts;
