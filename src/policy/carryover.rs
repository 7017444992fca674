//! SPPD's slot carryover: a slot takes the value of a related slot of another service.

use crate::{Frame, Slot, Speaker, Value};

/// Which values of other services [`carry_over`] may take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Carryover {
    /// None.
    Off,
    /// Only those that the system said, as the paper describes it.
    SystemActs,
    /// Also those that the user told another service.
    #[default]
    All,
}

/// The newest candidate that `slot` can hold and that is likelier related than not. `related`
/// has a probability for each of [`Frame::candidates`].
pub fn carry_over(
    frame: &Frame<'_>,
    slot: &Slot,
    related: &[f32],
    from: Carryover,
) -> Option<Value> {
    let mut candidates = frame.candidates.iter().zip(related).filter(|&(_, &p)| p > 0.5);
    candidates.find_map(|(candidate, &probability)| {
        let mut value = candidate.carried(probability);
        match from {
            Carryover::Off => return None,
            Carryover::SystemActs if candidate.speaker == Speaker::User => {
                let state = frame.dialogue.service(&candidate.service.name);
                value.content = state.system_value(&candidate.slot.name)?.0.content.clone();
            }
            _ => {}
        }
        value.fitted_to(slot).ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::testing::Scene;
    use crate::{Source, SystemTurn};

    /// The candidates are `place`, which the system offered, then `seats`, which the user gave.
    fn carried(slot: &str, related: [f32; 2], from: Carryover) -> Option<Value> {
        let mut scene = Scene::new();
        scene.fill("cafe", "seats", "2");
        scene.next_turn();
        scene.system(SystemTurn::default().offer("cafe", "place", "Nell's"));
        let frame = scene.frame("cab");
        carry_over(&frame, frame.service.slot(slot).unwrap(), &related, from)
    }

    #[test]
    fn the_newest_related_value_is_taken() {
        let value = carried("to", [0.6, 0.9], Carryover::All).unwrap();
        assert_eq!(value.text(), Some("Nell's"));
        assert_eq!(value.source, Source::Carried { service: "cafe".into(), slot: "place".into() });
        assert_eq!(carried("to", [0.5, 0.9], Carryover::All).unwrap().text(), Some("2"));
        assert_eq!(carried("to", [0.5, 0.1], Carryover::All), None);
    }

    #[test]
    fn a_value_outside_the_enum_is_passed_over() {
        assert_eq!(carried("riders", [0.9, 0.9], Carryover::All).unwrap().text(), Some("2"));
    }

    #[test]
    fn the_switch_limits_the_sources() {
        assert_eq!(carried("to", [0.9, 0.9], Carryover::Off), None);
        assert_eq!(carried("to", [0.0, 0.9], Carryover::SystemActs), None);
        assert!(carried("to", [0.9, 0.0], Carryover::SystemActs).is_some());
    }
}
