//! `import` and `export`.

use std::{
    fs,
    io::{Read, Write},
    os::unix::fs::symlink,
    path::Path,
};

use annals_tests::{Command, annals, each_storage, entry, json, scratch, tenant, wait_until};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use super::{
    assert_one_line,
    mock::{Mock, unfinished_export},
};

/// A `text` document into which each entry types an `x`. It has no `end` line, so the server
/// cannot tell by itself when it is cut short.
fn archive(doc: &str, entries: u64) -> String {
    let mut lines = vec![json!({"type": "document", "id": doc, "format": "text", "snapshot": ""})];
    for seq in 1..=entries {
        let mut line = entry(seq, json!([{"at": 0, "insert": "x"}]));
        (line["type"], line["createdAt"]) = (json!("entry"), json!(seq));
        lines.push(line);
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn files(folder: &Path) -> Vec<String> {
    fs::read_dir(folder).unwrap().map(|f| f.unwrap().file_name().into_string().unwrap()).collect()
}

fn export_from(server: &Mock, file: &Path) -> Command {
    annals(&["export", "-o"]).arg(file).env("ANNALS_URL", &server.url).env("ANNALS_API_KEY", "key")
}

#[test]
fn import_reads_plain_and_gzipped_files_and_standard_input() {
    let text = archive("a", 1200) + &archive("b", 1);
    let members = [gzip(&archive("a", 1200)), gzip(&archive("b", 1))].concat();
    let inputs = [("a.jsonl", text.clone().into()), ("a.jsonl.gz", gzip(&text)), ("A.GZ", members)];
    for (name, bytes) in inputs {
        let (t, piped, file) = (tenant(), tenant(), scratch().join(name));
        fs::write(&file, &bytes).unwrap();
        for import in [t.annals(&["import"]).arg(&file), piped.annals(&["import", "-"])] {
            let ran = import.stdin(&text).run().ok();
            assert_eq!(ran.stdout, "Imported 2 documents and 1,201 entries.\n");
            assert_eq!(ran.stderr, "");
        }
        assert_eq!(t.state("a", None), "x".repeat(1200));
        assert_eq!(piped.state("b", None), "x");
        let again = t.annals(&["import"]).arg(&file).run().ok().stdout;
        assert!(again.contains("Skipped 2 documents and 1,201 entries"), "{again}");
    }
}

#[test]
fn a_damaged_gzip_never_passes_for_a_whole_archive() {
    let whole = gzip(&archive("a", 3000));
    let mut wrong_checksum = whole.clone();
    wrong_checksum[whole.len() - 8] ^= 1;
    // Without its trailer, a gzip still holds every line: only the broken request tells the server.
    let cuts = [1, whole.len() / 2, whole.len() - 8, whole.len() - 1].map(|end| &whole[..end]);
    let folder = scratch();
    for t in each_storage() {
        let import = |bytes: &[u8]| {
            fs::write(folder.join("a.gz"), bytes).unwrap();
            t.annals(&["import", "a.gz"]).current_dir(&folder).run()
        };
        for damaged in cuts.into_iter().chain([&wrong_checksum[..]]) {
            assert_one_line(import(damaged), &["a.gz is cut short or damaged"]);
            t.get("/v1/docs/a").assert_problem(404, "doc_not_found");
        }
        assert_one_line(t.annals(&["import", "-"]).stdin(&whole).run(), &["unpack it"]);
        assert_eq!(import(&whole).ok().stdout, "Imported 1 document and 3,000 entries.\n");
    }
}

#[test]
fn an_early_refusal_of_a_large_import_gives_its_cause() {
    let (t, file) = (tenant(), scratch().join("large.jsonl"));
    let padding = format!("{}\n", " ".repeat(1023)).repeat(64 << 10);
    fs::write(&file, archive("a", 1) + "not JSON\n" + &padding).unwrap();
    let reader = t.scoped(&["read"]);
    // The refusal races with the upload, so once would prove little.
    for _ in 0..10 {
        assert_one_line(t.annals(&["import"]).arg(&file).run(), &["line 3"]);
        assert_one_line(reader.annals(&["import"]).arg(&file).run(), &["forbidden", "admin"]);
        let stranger = t.annals(&["import", "--api-key", "wrong"]);
        assert_one_line(stranger.arg(&file).run(), &["does not accept"]);
    }
}

#[test]
fn import_names_a_file_that_it_cannot_read() {
    let t = tenant();
    assert_one_line(t.annals(&["import", "gone.gz"]).run(), &["gone.gz", "No such file"]);
    assert_one_line(t.annals(&["import", "."]).run(), &["Is a directory"]);
    assert_one_line(t.annals(&["import", "-"]).run(), &["standard input is empty"]);
}

#[test]
fn an_export_imports_elsewhere() {
    let (t, folder) = (tenant(), scratch());
    t.type_text("a/b", "Hi😀");
    t.type_text("c", "Ho");
    let one = t.annals(&["export", "a/b"]).run().ok().stdout;
    assert_eq!(one, t.get("/v1/docs/a%2Fb/export").ok().text);

    symlink("all.jsonl", folder.join("latest")).unwrap();
    fs::write(folder.join("all.jsonl"), "an earlier export").unwrap();
    for name in ["latest", "all.jsonl.gz"] {
        assert_eq!(t.annals(&["export", "-o", name]).current_dir(&folder).run().ok().stdout, "");
    }
    let mut unzipped = String::new();
    let zipped = fs::read(folder.join("all.jsonl.gz")).unwrap();
    GzDecoder::new(&zipped[..]).read_to_string(&mut unzipped).unwrap();
    assert_eq!(unzipped, fs::read_to_string(folder.join("all.jsonl")).unwrap());
    assert_eq!(files(&folder).len(), 3);

    let copy = tenant();
    copy.annals(&["import", "all.jsonl.gz"]).current_dir(&folder).run().ok();
    assert_eq!([copy.entries("a/b"), copy.entries("c")], [t.entries("a/b"), t.entries("c")]);
    assert_one_line(t.annals(&["export", "-o", "no/a"]).run(), &["cannot write no/a", "--output"]);
}

#[test]
fn a_broken_export_leaves_no_half_file() {
    let (server, folder) = (Mock::always(unfinished_export()), scratch());
    fs::write(folder.join("old"), "an earlier export").unwrap();
    for name in ["old", "new.gz", "-"] {
        let ran = export_from(&server, Path::new(name)).current_dir(&folder).run();
        ran.assert_failure(&["connection to the server was lost"]);
    }
    assert_eq!(files(&folder), ["old"]);
    assert_eq!(fs::read_to_string(folder.join("old")).unwrap(), "an earlier export");
}

#[test]
fn an_interrupted_export_leaves_no_half_file() {
    let (server, folder) = (Mock::stalling(unfinished_export()), scratch());
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let child = export_from(&server, &folder.join("a.jsonl")).piped();
        wait_until("the export has begun", || !files(&folder).is_empty());
        kill(Pid::from_raw(child.id().try_into().unwrap()), signal).unwrap();
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(1));
        assert_eq!(files(&folder), [""; 0]);
    }
}
