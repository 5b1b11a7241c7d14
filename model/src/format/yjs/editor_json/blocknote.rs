//! BlockNote's blocks, from the ProseMirror document that holds them.

use crate::value::Value;

fn name(node: &Value) -> &str {
    node.string("type").unwrap_or_default()
}

fn props(node: &Value) -> Value {
    Value::object(
        node.member("attrs").into_iter().flat_map(Value::members).filter(|(key, _)| &**key != "id"),
    )
}

/// The blocks in the `blockGroup` of a document or of a block.
pub fn blocks(parent: &Value) -> Value {
    let groups = parent.items_of("content").filter(|node| name(node) == "blockGroup");
    groups.flat_map(|group| group.items_of("content")).map(block).collect()
}

fn block(container: &Value) -> Value {
    let id = container.member("attrs").and_then(|attrs| attrs.member("id")).cloned();
    let own = container.items_of("content").next().filter(|_| name(container) == "blockContainer");
    let (node, content, children) = match own {
        Some(own) if name(own) == "table" => (own, Some(table(own)), blocks(container)),
        Some(own) => (own, own.member("content").map(|_| inline(own)), blocks(container)),
        // Columns
        None => (container, None, container.items_of("content").map(block).collect()),
    };
    let members = [
        ("id", id),
        ("type", Some(name(node).into())),
        ("props", Some(props(node))),
        ("content", content),
        ("children", Some(children)),
    ];
    Value::object(members.into_iter().filter_map(|(key, value)| Some((key, value?))))
}

fn inline(parent: &Value) -> Value {
    // Each text with the address of its link and its styles, or else an object.
    let mut runs = Vec::<Result<(Option<&Value>, Value, String), &Value>>::new();
    for node in parent.items_of("content") {
        let marks = || node.items_of("marks");
        let link =
            marks().find(|it| name(it) == "link").and_then(|it| it.member("attrs")?.member("href"));
        let styles = marks().filter(|it| !matches!(name(it), "link" | "comment")).map(|mark| {
            let value = mark.member("attrs").and_then(|attrs| attrs.member("stringValue"));
            (name(mark), value.cloned().unwrap_or(Value::Bool(true)))
        });
        let styles = Value::object(styles);
        match (name(node), node.string("text"), runs.last_mut()) {
            ("hardBreak", _, Some(Ok((.., last)))) => last.push('\n'),
            ("hardBreak", ..) => runs.push(Ok((None, styles, "\n".into()))),
            (_, Some(text), Some(Ok(last))) if (last.0, &last.1) == (link, &styles) => {
                last.2.push_str(text)
            }
            (_, Some(text), _) => runs.push(Ok((link, styles, text.into()))),
            _ => runs.push(Err(node)),
        }
    }
    let link_of = |run: &Result<(Option<&Value>, Value, String), &Value>| {
        run.as_ref().ok().and_then(|it| it.0.cloned())
    };
    let item = |run: &Result<(Option<&Value>, Value, String), &Value>| match run {
        Ok((_, styles, text)) => Value::object([
            ("type", "text".into()),
            ("text", text.as_str().into()),
            ("styles", styles.clone()),
        ]),
        Err(node) => {
            let content = node.member("content").map(|_| ("content", inline(node)));
            Value::object(
                [("type", name(node).into()), ("props", props(node))].into_iter().chain(content),
            )
        }
    };
    let linked = runs.chunk_by(|one, next| link_of(one).is_some() && link_of(one) == link_of(next));
    linked
        .map(|runs| match link_of(&runs[0]) {
            Some(href) => Value::object([
                ("type", "link".into()),
                ("href", href),
                ("content", runs.iter().map(item).collect()),
            ]),
            None => item(&runs[0]),
        })
        .collect()
}

fn table(table: &Value) -> Value {
    let rows = Vec::from_iter(
        table.items_of("content").map(|row| Vec::from_iter(row.items_of("content"))),
    );
    let attribute = |cell: &Value, key| cell.member("attrs")?.member(key).cloned();
    let widths =
        rows.first().into_iter().flatten().flat_map(|cell| match attribute(cell, "colwidth") {
            Some(widths) => Vec::from_iter(widths.items().cloned()),
            None => {
                vec![
                    Value::Null;
                    attribute(cell, "colspan").and_then(|it| it.as_whole()).unwrap_or(1).min(1000)
                ]
            }
        });
    let is_header = |cell: &&Value| name(cell) == "tableHeader";
    let header_rows = rows.iter().take_while(|row| row.iter().all(is_header)).count();
    let header_columns =
        rows.iter().map(|row| row.iter().copied().take_while(is_header).count()).min();
    let cell = |cell: &&Value| {
        let content =
            cell.items_of("content").flat_map(|line| Vec::from_iter(inline(line).items().cloned()));
        let props = Value::object(props(cell).members().filter(|(key, _)| &**key != "colwidth"));
        Value::object([
            ("type", "tableCell".into()),
            ("content", content.collect()),
            ("props", props),
        ])
    };
    let row = |cells: &Vec<&Value>| Value::object([("cells", cells.iter().map(cell).collect())]);
    let headers = [("headerRows", header_rows), ("headerCols", header_columns.unwrap_or(0))];
    let headers =
        headers.into_iter().filter(|(_, count)| *count > 0).map(|(key, count)| (key, count.into()));
    let members = [
        ("type", "tableContent".into()),
        ("columnWidths", widths.collect()),
        ("rows", rows.iter().map(row).collect()),
    ];
    Value::object(members.into_iter().chain(headers))
}
