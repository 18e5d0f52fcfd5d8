//! `key=value` changes to a parsed scene, so that a sweep needs no copies of its file.

use super::super::check;
use super::keys;
use super::tree::{Node, Origin, Value};
use crate::Result;

/// Applies one `key=value`. An empty value removes the key.
pub fn apply(root: &mut Node, setting: &str) -> Result<()> {
    let origin = Origin::Setting(setting.into());
    let malformed = || origin.error("", "expected KEY=VALUE, such as cloth.0.fabric=silk");
    let (named, rest) = named_object(root, setting.trim_start()).map_or((None, setting), |(at, rest)| (Some(at), rest));
    let (key, value) = rest.split_once('=').ok_or_else(malformed)?;
    let key = key.trim().replace('[', ".").replace(']', "");
    // After a name, the rest of the key begins with its separator.
    let parts = key.split('.').skip(named.iter().count());
    let path: Vec<&str> = named.into_iter().flatten().chain(parts).collect();
    if path.contains(&"") || path.len() > MAX_DEPTH {
        return Err(malformed());
    }
    let value =
        Some(value.trim()).filter(|text| !text.is_empty()).map(|text| Node::parse_value(text, &origin)).transpose()?;
    Change { value, origin: origin.clone() }.descend(root, "", &path).map_err(|message| origin.error("", message))
}

/// If a setting begins with a list and the name of one of its objects: those two, and the rest. A name may hold any
/// of a setting's punctuation, so it is matched whole, bare or in quotes, and the longest wins.
fn named_object<'a>(root: &Node, setting: &'a str) -> Option<([&'a str; 2], &'a str)> {
    let (list, text) = setting.split_once(['.', '['])?;
    let Value::List(objects) = &root.child(list)?.value else { return None };
    let spellings = objects.iter().filter_map(Node::name).flat_map(|name| ["", "\"", "'"].map(|quote| (name, quote)));
    let matches = spellings.filter_map(|(name, quote)| {
        let unquoted = text.strip_prefix(quote)?;
        let rest = unquoted.strip_prefix(name)?.strip_prefix(quote)?;
        let after = rest.strip_prefix(']').unwrap_or(rest);
        after.trim_start().starts_with(['.', '[', '=']).then(|| ([list, &unquoted[..name.len()]], after))
    });
    matches.min_by_key(|(_, rest)| rest.len())
}

/// Deeper than any key goes.
const MAX_DEPTH: usize = 16;

struct Change {
    value: Option<Node>,
    origin: Origin,
}

impl Change {
    /// `name` is the key that `node` stands under, if any.
    fn descend(&self, node: &mut Node, name: &str, path: &[&str]) -> Result<(), String> {
        match &mut node.value {
            Value::Table(entries) => self.in_table(entries, path),
            Value::List(items) => {
                // A vector is checked as a whole, so its error must name the setting that changed one number.
                if path.len() == 1 {
                    node.origin = self.origin.clone();
                }
                self.in_list(items, name, path)
            }
            _ => Err(format!("there is no `{}` within a single value", path[0])),
        }
    }

    fn in_table(&self, entries: &mut Vec<(String, Node)>, path: &[&str]) -> Result<(), String> {
        let (key, rest) = (path[0], &path[1..]);
        let index = match entries.iter().position(|(name, _)| name == key) {
            Some(index) => index,
            None if self.value.is_none() && keys::tables_with(key).is_empty() => {
                let present: Vec<_> = entries.iter().map(|(name, _)| name.as_str()).collect();
                return Err(format!("there is no `{key}` to remove; {}", check::suggestion(key, &present)));
            }
            None if self.value.is_none() => return Ok(()),
            None if rest.first().is_some_and(|next| next.parse::<usize>().is_ok()) => {
                return Err(format!("the scene does not give `{key}`, so set the whole of it: {key}=[...]"));
            }
            None => {
                entries.push((key.to_owned(), Node { value: Value::Table(Vec::new()), origin: self.origin.clone() }));
                entries.len() - 1
            }
        };
        let node = &mut entries[index].1;
        if !rest.is_empty() {
            if key == "fabric" && matches!(node.value, Value::Text(_)) {
                node.value = Value::Table(vec![("preset".to_owned(), node.clone())]);
            }
            return self.descend(node, key, rest);
        }
        match &self.value {
            Some(value) => *node = value.clone(),
            None => drop(entries.remove(index)),
        }
        Ok(())
    }

    fn in_list(&self, items: &mut Vec<Node>, name: &str, path: &[&str]) -> Result<(), String> {
        let (key, rest) = (path[0], &path[1..]);
        let by_name = items.iter().position(|item| item.name() == Some(key));
        let Some(index) = by_name.or(key.parse().ok().filter(|&index| index < items.len())) else {
            // The first cloth is called `cloth` unless it has a name, so that is no misplaced key.
            if !items.is_empty() && key != name && !keys::tables_with(key).is_empty() {
                return items.iter_mut().try_for_each(|item| self.descend(item, "", path));
            }
            let label = |(index, item): (usize, &Node)| item.name().map_or(index.to_string(), str::to_owned);
            let labels: Vec<String> = items.iter().enumerate().map(label).collect();
            let keys = if key.parse::<usize>().is_ok() || items.is_empty() { &[] } else { keys::of_items(name) };
            let known: Vec<&str> = labels.iter().map(String::as_str).chain(keys.iter().copied()).collect();
            let what = if keys.is_empty() { "item" } else { "item or key" };
            let has_unnamed = keys.contains(&"name") && items.iter().any(|item| item.name().is_none());
            let unnamed = if has_unnamed { " (an item with no `name` goes by its number)" } else { "" };
            return Err(format!("there is no {what} `{key}`{unnamed}; {}", check::suggestion(key, &known)));
        };
        match &self.value {
            _ if !rest.is_empty() => return self.descend(&mut items[index], "", rest),
            Some(value) => items[index] = value.clone(),
            None => drop(items.remove(index)),
        }
        Ok(())
    }
}
