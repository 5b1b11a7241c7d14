//! Random patches give what the editors' own libraries give, or are refused by both.

use std::collections::BTreeMap;

use annals_model::{FormatName, Json, Patches};
use annals_tests::*;
use serde::Deserialize;

/// The snapshot and the patches are JSON text, which keeps the order of keys and half a character.
#[derive(Deserialize)]
struct History {
    snapshot: String,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    patch: String,
    /// Members of the next state. `None` if the patch must be refused.
    result: Option<BTreeMap<String, Value>>,
}

/// Gives the cases.
fn check(format: &str, script: &str) -> Vec<Case> {
    let replayer = format.parse::<FormatName>().unwrap().replayer().unwrap().unwrap();
    let seeds =
        Vec::from_iter((0..4 * setting("ANNALS_TEST_FUZZ", 1)).map(|it| seed() * 1000 + it));
    let histories = editor_script(script, &json!({"seeds": seeds, "count": 500}));
    let histories = Vec::<History>::deserialize(histories).unwrap();
    for History { snapshot, cases } in &histories {
        let mut state = Json::parse(snapshot).unwrap();
        let mut replica = replayer.open(&state).unwrap();
        for Case { patch, result } in cases {
            match (replica.apply(&Patches::parse(&format!("[{patch}]")).unwrap()), result) {
                (Ok(()), Some(expected)) => {
                    let next = replica.snapshot().unwrap();
                    let members: Value = next.to().unwrap();
                    for (key, expected) in expected {
                        assert_eq!(members[key], *expected, "{patch} on {}", state.as_str());
                    }
                    state = next;
                }
                (Err(_), None) => replica = replayer.open(&state).unwrap(),
                (outcome, _) => {
                    panic!("{outcome:?}, unlike the library: {patch} on {}", state.as_str())
                }
            }
        }
    }
    let cases = Vec::from_iter(histories.into_iter().flat_map(|history| history.cases));
    let refused = cases.iter().filter(|case| case.result.is_none()).count();
    println!("{format}: {} patches, {refused} of them refused", cases.len());
    assert!(refused > cases.len() / 10);
    cases
}

#[test]
fn steps_agree_with_prosemirror_transform() {
    let cases = check("prosemirror", "differential/steps.ts");
    let marks = ["addMark", "removeMark", "markSet", "addNodeMark", "removeNodeMark"];
    for kind in ["replace", "replaceAround", "attr", "docAttr"].into_iter().chain(marks) {
        let start = format!(r#"{{"stepType":"{kind}""#);
        assert!(
            cases.iter().any(|it| it.result.is_some() && it.patch.starts_with(&start)),
            "{kind}"
        );
    }
}

#[test]
fn deltas_agree_with_quill_delta() {
    check("delta", "differential/deltas.ts");
}
