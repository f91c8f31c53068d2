//! The rule, or the kind of notification, that a log names by reference, and the level that it gives.

use serde_json::Value;

use super::{items, number};

/// What a reference leads to. Whatever the log lacks is null.
pub(super) struct Descriptor<'a> {
    pub(super) id: Option<&'a str>,
    pub(super) own: &'a Value,
    /// The driver or the extension that has it.
    pub(super) component: &'a Value,
    run: &'a Value,
    list: List,
}

/// Where a component lists descriptors, and where an invocation overrides them.
type List = [&'static str; 2];
const RULES: List = ["rules", "ruleConfigurationOverrides"];
const NOTIFICATIONS: List = ["notifications", "notificationConfigurationOverrides"];

impl<'a> Descriptor<'a> {
    /// §3.27.5 to §3.27.7.
    pub(super) fn of_result(result: &'a Value, run: &'a Value) -> Self {
        let (id, index) = (result["ruleId"].as_str(), number(&result["ruleIndex"]));
        Self::find(&result["rule"], id, index, RULES, run)
    }

    /// §3.58.2.
    pub(super) fn of_notification(notification: &'a Value, run: &'a Value) -> Self {
        Self::find(&notification["descriptor"], None, None, NOTIFICATIONS, run)
    }

    /// §3.52.3. Some tools leave out which extension they mean, so then each is tried.
    fn find(
        reference: &'a Value,
        id: Option<&'a str>,
        index: Option<usize>,
        list: List,
        run: &'a Value,
    ) -> Self {
        let (id, index) = (id.or(reference["id"].as_str()), index.or(number(&reference["index"])));
        let named = component(&reference["toolComponent"], run);
        let first = named.unwrap_or(&run["tool"]["driver"]);
        let others = items(&run["tool"]["extensions"]).iter().filter(|_| named.is_none());
        let at_index = index.and_then(|index| items(&first[list[0]]).get(index));
        let within = |component: &'a Value| {
            Some((component, by_name(items(&component[list[0]]), &reference["guid"], id)?))
        };
        // Several rules may have one id, so an index that does not contradict it comes first.
        let (component, own) = at_index
            .filter(|own| id.is_none_or(|id| is_under(id, own)))
            .map(|own| (first, own))
            .or_else(|| [first].into_iter().chain(others).find_map(within))
            .unwrap_or((first, at_index.unwrap_or(&Value::Null)));
        Self { id: id.or(own["id"].as_str()), own, component, run, list }
    }

    /// The level of what states none: as `invocation` overrides it, or else by default (§3.27.10, §3.58.6).
    pub(super) fn level(&self, invocation: &'a Value) -> &'a str {
        let is_for_this = |change: &&'a Value| {
            let other = Self::find(&change["descriptor"], None, None, self.list, self.run);
            if self.own.is_null() {
                self.id.is_some() && other.id == self.id
            } else {
                std::ptr::eq(other.own, self.own)
            }
        };
        let mut changes = items(&invocation[self.list[1]]).iter().filter(is_for_this);
        changes
            .find_map(|change| change["configuration"]["level"].as_str())
            .or(self.own["defaultConfiguration"]["level"].as_str())
            .unwrap_or("warning")
    }
}

/// §3.54.2.
fn component<'a>(reference: &Value, run: &'a Value) -> Option<&'a Value> {
    let extensions = items(&run["tool"]["extensions"]);
    let by = |key: &str| {
        let mut all = [&run["tool"]["driver"]].into_iter().chain(extensions);
        all.find(|component| is_same(&component[key], &reference[key]))
    };
    let at_index = number(&reference["index"]).and_then(|index| extensions.get(index));
    at_index.or_else(|| by("guid")).or_else(|| by("name"))
}

fn by_name<'a>(listed: &'a [Value], guid: &Value, id: Option<&str>) -> Option<&'a Value> {
    let by_guid = listed.iter().find(|own| is_same(&own["guid"], guid));
    by_guid
        .or_else(|| listed.iter().find(|own| id.is_some() && own["id"].as_str() == id))
        .or_else(|| listed.iter().find(|own| id.is_some_and(|id| is_under(id, own))))
}

/// Whether `id` is the descriptor's, or narrows it as `CA5350/md5` does.
fn is_under(id: &str, descriptor: &Value) -> bool {
    let rest = descriptor["id"].as_str().and_then(|own| id.strip_prefix(own));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn is_same(left: &Value, right: &Value) -> bool {
    left.as_str().zip(right.as_str()).is_some_and(|(left, right)| left.eq_ignore_ascii_case(right))
}
