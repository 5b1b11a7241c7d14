//! A tenant's quota of requests per second.

use std::time::Instant;

use super::*;

#[test]
fn a_rate_holds_for_all_keys_and_routes_of_one_tenant_until_it_is_lifted() {
    let (t, other) = (tenant(), tenant());
    let reader = t.scoped(&["read"]);
    t.create("a", "opaque", json!(0));
    // The node now remembers both keys, with no rate.
    assert_eq!((t.head("a"), reader.head("a")), (0, 0));
    t.change(json!({"quota": {"requestsPerSecond": 3}})).ok();

    let append = || t.append("a", [json!({"clientId": "c", "patches": []})]);
    let calls: [&dyn Fn() -> Reply; 3] =
        [&append, &|| reader.get("/v1/docs/a"), &|| t.get("/v1/usage")];
    let (start, mut served, mut refused) = (Instant::now(), [0_u32; 3], [0; 3]);
    wait_until("each call has been refused, and the quota has recovered", || {
        for (index, call) in calls.iter().enumerate() {
            let reply = call();
            if reply.status == 200 {
                served[index] += 1;
            } else {
                assert_turned_away(reply, 429, "`requestsPerSecond` quota of 3");
                refused[index] += 1;
            }
        }
        other.get("/v1/usage").ok();
        served.iter().sum::<u32>() > 3 && !refused.contains(&0)
    });
    let allowed = 3.0 * (1.0 + start.elapsed().as_secs_f64());
    assert!(!served.contains(&0) && f64::from(served.iter().sum::<u32>()) <= allowed, "{served:?}");

    t.change(json!({"quota": {"requestsPerSecond": null}})).ok();
    for _ in 0..10 {
        assert_eq!(t.head("a"), u64::from(served[0]));
    }
}
