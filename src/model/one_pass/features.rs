//! The facts that a row is given beside its words. Each has a learned embedding, and means the
//! same in any schema. Their order is part of the model file's format: only append.

use crate::model::passage::Side;
use crate::{ActKind, Candidate, Frame, Intent, Need, Slot, Speaker};

/// How many features a model has room for.
pub(super) const FEATURES: usize = 128;

#[derive(Clone, Copy)]
pub(super) enum Feature {
    // What the row is.
    ActPiece,
    SystemPiece,
    UserPiece,
    NamePiece,
    ServiceQuery,
    IntentQuery,
    SlotQuery,
    MemberQuery,
    CandidateQuery,
    // A piece of text.
    Capitalized,
    AllCapitals,
    HasDigit,
    JoinedBefore,
    JoinedAfter,
    LikeSlot,
    LikeIntent,
    LikeMember,
    LikeDescription,
    InOtherSide,
    // The turn.
    FirstTurn,
    ServiceIsNew,
    ServiceInFocus,
    ServiceResumed,
    ActsElsewhere,
    TextWithoutActs,
    IntentWithheld,
    NoIntent,
    TurnRequest,
    TurnConfirm,
    TurnOffer,
    TurnInform,
    TurnOfferIntent,
    TurnInformCount,
    TurnSuccess,
    TurnFailure,
    TurnReqMore,
    TurnGoodbye,
    // An item's spelling against the turn's.
    NameInUser,
    NameWordInUser,
    DescriptionInUser,
    DescriptionWordInUser,
    NameInSystem,
    DescriptionInSystem,
    MemberInUser,
    QuotedByUser,
    QuotedBySystem,
    SystemValueQuoted,
    // An intent.
    Previous,
    Offered,
    Transactional,
    RequiredFilled,
    // A slot.
    Categorical,
    Boolean,
    Numeric,
    List,
    Settable,
    Requested,
    Confirmed,
    Proposed,
    Informed,
    GivenChoice,
    Filled,
    IsDontCare,
    JustFilled,
    SystemAgrees,
    SystemDiffers,
    SystemOnly,
    SystemJustBefore,
    SystemLongBefore,
    SystemIsNewer,
    RequiredByPrevious,
    OptionalInPrevious,
    RequiredByOffered,
    OptionalInOffered,
    RequiredBySearch,
    OptionalInSearch,
    RequiredByTransaction,
    OptionalInTransaction,
    HasDefault,
    // A member.
    True,
    False,
    Current,
    SystemSaid,
    InAct,
    HeldElsewhere,
    // A candidate.
    FromSystem,
    FromFocus,
    Fresh,
    Recent,
    AlreadyHeld,
    FromCategorical,
    FromResult,
    // A member or item that is named in any inflection, its slot, and the pieces that name it.
    NamedByUser,
    NamedBySystem,
    NewMemberNamed,
    HeldMemberNamed,
    InMember,
    InHeldValue,
    InSystemValue,
    // A piece that denies; a piece, member or slot that is denied; and a turn that holds either.
    Denial,
    Denied,
    TurnDenies,
    OpensWithYes,
    OpensWithNo,
    // An intent that the dialogue fits less well than it fits another.
    AskedIsNotRequired,
    AskedIsNotTaken,
    FilledIsNotTaken,
    ResultsAreEarly,
    CommitsSearch,
}

use Feature as F;

/// One row's features.
#[derive(Clone, Copy)]
pub(super) struct Features(pub [f32; FEATURES]);

impl Features {
    pub fn of(kind: Feature) -> Self {
        Self([0.0; FEATURES]).with(kind, true)
    }

    pub fn with(self, feature: Feature, holds: bool) -> Self {
        self.at_least(feature, f32::from(holds))
    }

    pub fn at_least(mut self, feature: Feature, degree: f32) -> Self {
        self.0[feature as usize] = self.0[feature as usize].max(degree);
        self
    }

    pub fn piece(self, side: &Side, index: usize) -> Self {
        let bytes = side.pieces[index].bytes.clone();
        let text = &side.text[bytes.clone()];
        let is_joined = |c: Option<char>| c.is_some_and(|c| !c.is_whitespace());
        self.with(F::Capitalized, text.starts_with(char::is_uppercase))
            .with(F::AllCapitals, text.len() > 1 && text.chars().all(char::is_uppercase))
            .with(F::HasDigit, text.contains(char::is_numeric))
            .with(F::JoinedBefore, is_joined(side.around(bytes.start)[0]))
            .with(F::JoinedAfter, is_joined(side.around(bytes.end)[1]))
    }
}

/// A frame, and whether its previous intent is shown.
#[derive(Clone, Copy)]
pub(super) struct Facts<'a> {
    pub frame: &'a Frame<'a>,
    pub withhold_intent: bool,
}

impl Facts<'_> {
    fn is_previous(&self, intent: &Intent) -> bool {
        !self.withhold_intent && self.frame.state().intent() == Some(&intent.name)
    }

    fn is_offered(&self, intent: &Intent) -> bool {
        let mut acts = self.frame.acts();
        acts.any(|act| act.kind == ActKind::OfferIntent && act.values.contains(&intent.name))
    }

    /// What every query knows about the turn.
    pub fn turn(&self, kind: Feature) -> Features {
        let frame = self.frame;
        let in_focus = frame.dialogue.focus().contains(&frame.service.name);
        let is_new = frame.state().last_turn.is_none();
        let row = Features::of(kind)
            .with(F::FirstTurn, frame.dialogue.focus().is_empty())
            .with(F::ServiceIsNew, is_new)
            .with(F::ServiceInFocus, in_focus && !is_new)
            .with(F::ServiceResumed, !in_focus && !is_new)
            .with(F::ActsElsewhere, frame.acts().count() < frame.system.acts.len())
            .with(F::TextWithoutActs, frame.system.acts.is_empty() && !frame.system.text.is_empty())
            .with(F::IntentWithheld, self.withhold_intent)
            .with(F::NoIntent, !self.withhold_intent && frame.state().intent().is_none());
        frame.acts().fold(row, |row, act| {
            let feature = match act.kind {
                ActKind::Request => F::TurnRequest,
                ActKind::Confirm => F::TurnConfirm,
                ActKind::Offer => F::TurnOffer,
                ActKind::Inform => F::TurnInform,
                ActKind::OfferIntent => F::TurnOfferIntent,
                ActKind::InformCount => F::TurnInformCount,
                ActKind::NotifySuccess => F::TurnSuccess,
                ActKind::NotifyFailure => F::TurnFailure,
                ActKind::ReqMore => F::TurnReqMore,
                ActKind::Goodbye => F::TurnGoodbye,
            };
            row.with(feature, true)
        })
    }

    /// For each of the service's intents.
    pub fn intents(&self) -> Vec<Features> {
        let (frame, state) = (self.frame, self.frame.state());
        let is_complete = |intent: &Intent| {
            let mut required = intent.parameters.iter().filter(|p| p.need == Need::Required);
            required.all(|p| state.value(&p.slot).is_some())
        };
        let requests = || frame.acts().filter(|act| act.kind == ActKind::Request);
        let asked = || requests().filter_map(|act| act.slot.as_deref());
        let requires =
            |i: &Intent, slot| i.parameter(slot).is_some_and(|p| p.need == Need::Required);
        let has = |kinds: [ActKind; 2]| frame.acts().any(|act| kinds.contains(&act.kind));
        let shows_results = has([ActKind::Offer, ActKind::InformCount]);
        let commits = has([ActKind::Confirm, ActKind::NotifySuccess]);
        let intents = &frame.service.intents;
        let row = |intent: &Intent| {
            self.turn(F::IntentQuery)
                .with(F::Previous, self.is_previous(intent))
                .with(F::Offered, self.is_offered(intent))
                .with(F::Transactional, intent.is_transactional)
                .with(F::RequiredFilled, is_complete(intent))
        };
        let mut rows: Vec<Features> = intents.iter().map(row).collect();
        let mut mark = |misfit, fits: &dyn Fn(&Intent) -> bool| {
            if intents.iter().any(fits) {
                rows.iter_mut().zip(intents).for_each(|(row, i)| *row = row.with(misfit, !fits(i)));
            }
        };
        mark(F::AskedIsNotRequired, &|i| asked().all(|slot| requires(i, slot)));
        mark(F::AskedIsNotTaken, &|i| asked().all(|slot| i.parameter(slot).is_some()));
        mark(F::FilledIsNotTaken, &|i| state.values().all(|(slot, _)| i.parameter(slot).is_some()));
        mark(F::ResultsAreEarly, &|i| !shows_results || is_complete(i));
        mark(F::CommitsSearch, &|i| !commits || i.is_transactional);
        rows
    }

    pub fn slot(&self, slot: &Slot) -> Features {
        let frame = self.frame;
        let mut row = self
            .turn(F::SlotQuery)
            .with(F::Categorical, slot.members.is_some())
            .with(F::List, slot.is_list)
            .with(F::Settable, frame.service.is_settable(&slot.name));
        for act in frame.acts().filter(|act| act.slot.as_ref() == Some(&slot.name)) {
            row = row
                .with(F::Requested, act.kind == ActKind::Request)
                .with(F::Confirmed, act.kind == ActKind::Confirm)
                .with(F::Proposed, act.kind == ActKind::Offer)
                .with(F::Informed, act.kind == ActKind::Inform)
                .with(F::GivenChoice, act.values.len() > 1);
        }
        for intent in &frame.service.intents {
            let Some(parameter) = intent.parameter(&slot.name) else { continue };
            let by_need = |[required, optional]: [F; 2]| {
                if parameter.need == Need::Required { required } else { optional }
            };
            row = row
                .with(
                    by_need([F::RequiredByPrevious, F::OptionalInPrevious]),
                    self.is_previous(intent),
                )
                .with(
                    by_need([F::RequiredByOffered, F::OptionalInOffered]),
                    self.is_offered(intent),
                )
                .with(by_need([F::RequiredBySearch, F::OptionalInSearch]), !intent.is_transactional)
                .with(
                    by_need([F::RequiredByTransaction, F::OptionalInTransaction]),
                    intent.is_transactional,
                )
                .with(F::HasDefault, parameter.default.is_some());
        }
        let Some(record) = frame.state().slots.get(&slot.name) else { return row };
        if let Some(current) = &record.current {
            row = row
                .with(F::Filled, true)
                .with(F::IsDontCare, current.value.is_dontcare())
                .with(F::JustFilled, frame.turn().saturating_sub(current.turn) <= 1);
        }
        if let Some(mention) = &record.mention {
            let current = record.current.as_ref();
            let agrees = current.map(|current| current.value.agrees_with(&mention.value));
            let age = frame.turn().saturating_sub(mention.turn);
            row = row
                .with(F::SystemAgrees, agrees == Some(true))
                .with(F::SystemDiffers, agrees == Some(false))
                .with(F::SystemOnly, agrees.is_none())
                .with(F::SystemJustBefore, (1..=2).contains(&age))
                .with(F::SystemLongBefore, age > 2)
                .with(F::SystemIsNewer, current.is_some_and(|current| mention.turn > current.turn));
        }
        row
    }

    pub fn member(&self, slot: &Slot, member: &str) -> Features {
        let (frame, state) = (self.frame, self.frame.state());
        let is_it = |text: &str| crate::dialogue::same_text(text, member);
        let holds = |value: &crate::Value| {
            value.items().iter().chain([value]).filter_map(|v| v.text()).any(is_it)
        };
        let acts = frame.acts().filter(|act| act.slot.as_ref() == Some(&slot.name));
        Features::of(F::MemberQuery)
            .with(F::List, slot.is_list)
            .with(F::Current, state.value(&slot.name).is_some_and(holds))
            .with(
                F::SystemSaid,
                state.system_value(&slot.name).is_some_and(|(value, _)| holds(value)),
            )
            .with(F::InAct, acts.flat_map(|act| &act.values).any(|value| is_it(value)))
            .with(F::HeldElsewhere, frame.candidates.iter().any(|candidate| is_it(candidate.text)))
    }

    pub fn candidate(&self, candidate: &Candidate<'_>) -> Features {
        let age = self.frame.turn().saturating_sub(candidate.turn);
        let mut held = self.frame.state().values().filter_map(|(_, value)| value.text());
        Features::of(F::CandidateQuery)
            .with(F::FromSystem, candidate.speaker == Speaker::System)
            .with(F::FromFocus, self.frame.dialogue.focus().contains(&candidate.service.name))
            .at_least(F::Fresh, 1.0 / (1 + age) as f32)
            .at_least(F::Recent, 1.0 - age.min(12) as f32 / 12.0)
            .with(F::AlreadyHeld, held.any(|text| crate::dialogue::same_text(text, candidate.text)))
            .with(F::FromCategorical, candidate.slot.members.is_some())
            .with(F::FromResult, !candidate.service.is_settable(&candidate.slot.name))
    }
}
