//! Comparing exports.

/// The lines of an export that an import keeps: a copy has a chain and a signature of its own.
pub fn content(export: &str) -> Vec<&str> {
    let proofs =
        ["chain", "redaction", "actor", "end"].map(|kind| format!(r#"{{"type":"{kind}","#));
    export.lines().filter(|line| !proofs.iter().any(|start| line.starts_with(start))).collect()
}
