//! SPPD's value retrieval: a slot takes what the system said for it.

use crate::{Frame, Slot, Value};

/// How far back [`retrieve`] looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Retrieval {
    /// Nowhere.
    Off,
    /// At the system turn that the user replies to.
    LastTurn,
    /// At every system turn.
    #[default]
    History,
}

/// The newest value that the system gave `slot`, if the slot can hold it.
pub fn retrieve(frame: &Frame<'_>, slot: &Slot, reach: Retrieval) -> Option<Value> {
    let (value, turn) = frame.state().system_value(&slot.name)?;
    let is_in_reach = match reach {
        Retrieval::Off => false,
        Retrieval::LastTurn => turn == frame.turn(),
        Retrieval::History => true,
    };
    value.fitted_to(slot).ok().filter(|_| is_in_reach)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::testing::Scene;
    use crate::{Source, SystemTurn};

    fn retrieved(scene: &Scene, slot: &str, reach: Retrieval) -> Option<String> {
        let frame = scene.frame("cafe");
        retrieve(&frame, frame.service.slot(slot).unwrap(), reach).map(|value| value.to_string())
    }

    #[test]
    fn each_reach_sees_its_turns() {
        let mut scene = Scene::new();
        assert_eq!(retrieved(&scene, "place", Retrieval::History), None);
        scene.system(SystemTurn::default().offer("cafe", "place", "Nell's"));
        assert_eq!(retrieved(&scene, "place", Retrieval::Off), None);
        assert_eq!(retrieved(&scene, "place", Retrieval::LastTurn).unwrap(), "Nell's");
        scene.next_turn();
        assert_eq!(retrieved(&scene, "place", Retrieval::LastTurn), None);
        assert_eq!(retrieved(&scene, "place", Retrieval::History).unwrap(), "Nell's");
    }

    #[test]
    fn the_newest_value_wins_and_tells_its_turn() {
        let mut scene = Scene::new();
        scene.system(SystemTurn::default().offer("cafe", "place", "Nell's"));
        scene.next_turn();
        scene.system(SystemTurn::default().inform("cafe", "place", "The Kiln"));
        let frame = scene.frame("cafe");
        let value = retrieve(&frame, &frame.service.slots[0], Retrieval::History).unwrap();
        assert_eq!(
            (value.text(), &value.source),
            (Some("The Kiln"), &Source::SystemAct { turn: 1 })
        );
    }

    #[test]
    fn a_choice_or_a_value_outside_the_enum_is_not_retrieved() {
        let mut scene = Scene::new();
        scene.system(
            SystemTurn::default()
                .offer_any("cafe", "place", &["A", "B"])
                .offer("cafe", "seats", "9"),
        );
        assert_eq!(retrieved(&scene, "place", Retrieval::History), None);
        assert_eq!(retrieved(&scene, "seats", Retrieval::History), None);
    }
}
