//! Which rows of a frame attend to which.

use std::ops::Range;

use super::card::{Card, Item, Texts};
use super::layout::{Layout, SlotLayout};
use crate::model::ops::View;

/// What each row attends to. No row sees positions across items, so their order has no effect.
pub(super) fn views(
    layout: &Layout,
    names: &[Range<usize>],
    texts: &Texts,
    card: &Card,
) -> Vec<View> {
    let cached = |item: &Item| texts.rows[item.text.0].clone();
    // Only an item's own rows read all of a long description, which bounds what it adds to a turn.
    let whole = |item: &Item| {
        std::iter::once(&item.text)
            .chain(&item.rest)
            .map(|text| texts.rows[text.0].clone())
            .collect()
    };
    let members = |slot: &SlotLayout| match (slot.members.first(), slot.members.last()) {
        (Some(first), Some(last)) => first.row..last.row + 1,
        _ => 0..0,
    };
    let context = layout.rows.start..layout.service;
    let with_queries = layout.rows.start..layout.candidates.end;
    let items: Vec<&Item> =
        card.intents.iter().chain(card.slots.iter().map(|shown| &shown.item)).collect();
    let query = |item: usize| layout.intents.start + item..layout.intents.start + item + 1;

    let mut views = Vec::new();
    let mut add = |rows: Range<usize>, own: &[Range<usize>], cached: Vec<Range<usize>>| {
        if !rows.is_empty() {
            // The descriptions outnumber the context's own pieces several times over.
            let is_damped = rows == context;
            views.push(View { rows, own: own.to_vec(), cached, is_damped });
        }
    };
    let descriptions = items.iter().copied().chain([&card.service]).map(cached).collect();
    add(context.clone(), std::slice::from_ref(&layout.rows), descriptions);
    add(
        layout.service..layout.intents.start,
        std::slice::from_ref(&with_queries),
        whole(&card.service),
    );
    for (i, item) in items.iter().enumerate() {
        let own_members =
            i.checked_sub(card.intents.len()).map_or(0..0, |slot| members(&layout.slots[slot]));
        add(query(i), &[with_queries.clone(), names[i].clone(), own_members], whole(item));
    }
    add(layout.candidates.clone(), std::slice::from_ref(&with_queries), vec![]);
    for ((slot, shown), i) in layout.slots.iter().zip(&card.slots).zip(card.intents.len()..) {
        for member in &slot.members {
            let text = shown.members.get(member.index).and_then(|member| member.text);
            let own = [context.clone(), query(i), names[i].clone(), members(slot)];
            let texts = text
                .map(|text| texts.rows[text.0].clone())
                .into_iter()
                .chain([cached(&shown.item)]);
            add(member.row..member.row + 1, &own, texts.collect());
        }
    }
    for (i, item) in items.iter().enumerate() {
        add(names[i].clone(), &[context.clone(), query(i), names[i].clone()], whole(item));
    }
    views
}
