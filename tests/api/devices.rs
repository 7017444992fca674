//! The same weights give the same states on every device.

use sppd_dst::*;

use crate::support::{assert_fails, evening, model, values};

fn states(model: Model) -> Vec<[String; 2]> {
    let first = Tracker::new(model, evening());
    let mut trackers = [first.new_dialogue(), first];
    let opening =
        ["Book a table for two at Casa Lume at 7 pm", "Book a table at The Kiln for four people"];
    let turns = [
        (opening, "restaurant"),
        (["I need a van to the airport", "A luxury taxi to 12 Mill Lane, please"], "taxi"),
    ];
    for (texts, service) in turns {
        let results = Tracker::observe_turns(
            trackers.iter_mut().zip(texts.map(|text| Turn::new(text).pinned([service]))),
        );
        assert!(results.into_iter().all(|update| !update.unwrap().changes().is_empty()));
    }
    trackers
        .iter()
        .map(|tracker| ["restaurant", "taxi"].map(|service| values(tracker, service)))
        .collect()
}

#[test]
fn each_device_agrees_with_the_cpu_or_says_that_it_is_not_built() {
    let expected = states(model());
    for (device, feature, is_built) in [
        (Device::NdArray, "`ndarray`", cfg!(feature = "ndarray")),
        (Device::Wgpu, "`wgpu`", cfg!(feature = "wgpu")),
        (Device::Auto, "", true),
    ] {
        match Model::options().device(device).bundled() {
            model if is_built => assert_eq!(states(model.unwrap()), expected, "{device:?}"),
            model => assert_fails(model, &[feature]),
        }
    }
}

/// `.ci/run` also runs this on emulated CPUs, so it is kept short.
#[test]
fn a_first_turn_is_right_on_this_cpu() {
    let mut tracker = Tracker::new(model(), evening());
    tracker.observe_turn(Turn::new("Will it rain in Oslo on Friday?").pinned(["weather"])).unwrap();
    assert_eq!(values(&tracker, "weather"), "city=Oslo; date=Friday");
}

#[test]
fn threads_and_batches_do_not_change_a_bit() {
    let texts = ["A table for two tonight", "Is it sunny in Lagos?", "taxi to the pier", "hello"];
    let one_thread = Tracker::new(Model::options().threads(1).bundled().unwrap(), evening());
    let alone = texts.map(|text| one_thread.new_dialogue().observe_turn(text).unwrap());
    let mut trackers = vec![Tracker::new(model(), evening()); texts.len()];
    let batched = Tracker::observe_turns(trackers.iter_mut().zip(texts));
    assert_eq!(batched.into_iter().map(Result::unwrap).collect::<Vec<_>>(), alone);
}
