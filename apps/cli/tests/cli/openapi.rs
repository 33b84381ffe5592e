//! Holds the relay to its OpenAPI description. Every answer that any test gets comes through here.

use std::sync::LazyLock;

use serde_json::Value;

use crate::process::Server;

/// The description, changed to allow no field that it does not name.
static SPEC: LazyLock<Value> = LazyLock::new(|| {
    fn close(value: &mut Value) {
        value.as_object_mut().into_iter().flat_map(|it| it.values_mut()).for_each(close);
        if value["properties"].is_object() {
            value["additionalProperties"] = false.into();
        }
    }
    let mut spec = served();
    close(&mut spec);
    spec
});

fn served() -> Value {
    serde_json::from_str(include_str!("../../../../net/relay/src/http/openapi.json")).unwrap()
}

#[track_caller]
fn assert_fits(place: &str, value: &Value) {
    let (mut schemas, mut compiler, mut root) =
        (boon::Schemas::new(), boon::Compiler::new(), SPEC.clone());
    let found = SPEC.pointer(place).unwrap_or_else(|| panic!("{place} is not described"));
    let found = found["$ref"].as_str().map_or(found, |it| SPEC.pointer(&it[1..]).unwrap());
    root["allOf"] = [found["content"]["application/json"]["schema"].clone()].into();
    compiler.add_resource("urn:api", root).unwrap();
    let schema = compiler.compile("urn:api", &mut schemas).unwrap();
    schemas.validate(value, schema).unwrap_or_else(|why| panic!("{place}: {why:#} in {value}"));
    let is_listed =
        |reason: &str| found["description"].as_str().unwrap().contains(&format!("`{reason}`"));
    assert!(value["reason"].as_str().is_none_or(is_listed), "{place} lacks the reason of {value}");
}

#[track_caller]
pub fn check_exchange(request: &str, body: &str, status: u16, answer: &[u8]) {
    let (method, target) = request.split_once(' ').unwrap();
    let (method, parts): (_, Vec<_>) =
        (method.to_lowercase(), target.split('?').next().unwrap().split('/').collect());
    let fits = |pattern: &&String| {
        pattern.split('/').count() == parts.len()
            && pattern.split('/').zip(&parts).all(|(it, part)| it == *part || it.starts_with('{'))
    };
    let pattern = SPEC["paths"].as_object().unwrap().keys().find(fits);
    let Some(pattern) = pattern.filter(|it| SPEC["paths"][it][&method].is_object()) else {
        return assert!(
            method == "head" || [401, 404, 405].contains(&status),
            "{request} is not described"
        );
    };
    let operation = format!("/paths/{}/{method}", pattern.replace('/', "~1"));
    let response = format!("{operation}/responses/{status}");
    match serde_json::from_slice(answer) {
        Ok(value) => assert_fits(&response, &value),
        Err(_) => assert!(
            SPEC.pointer(&response).unwrap()["content"]["application/json"].is_null(),
            "{response}"
        ),
    }
    if let (201, Ok(body)) = (status, serde_json::from_str(body)) {
        assert_fits(&format!("{operation}/requestBody"), &body);
    }
}

#[track_caller]
pub fn check_webhook(event: &Value) {
    assert_fits(&format!("/webhooks/{}/post/requestBody", event["type"].as_str().unwrap()), event);
}

#[test]
fn the_relay_serves_its_description_and_each_operation_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let relay = Server::relay(folder.path(), "");
    assert_eq!(relay.api("GET /openapi.json", "").1, served());
    for (path, operations) in SPEC["paths"].as_object().unwrap() {
        for (method, operation) in
            operations.as_object().unwrap().iter().filter(|it| it.0 != "parameters")
        {
            let request = format!(
                "{} {}",
                method.to_uppercase(),
                path.replace("{id}", "0").replace("{seat}", "0")
            );
            assert_eq!(
                relay.http(&request, "", "").0 == 401,
                operation["security"].is_null(),
                "{request}"
            );
            assert_ne!(relay.http(&request, &relay.token(), "").0, 405, "{request}");
        }
    }
}

#[test]
#[should_panic(expected = "surprise")]
fn a_field_that_is_not_described_is_noticed() {
    check_exchange("GET /bans", "", 200, br#"{"bans": [], "surprise": 1}"#);
}
