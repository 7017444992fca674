"""Checks that generated labels agree with the text. Run `python3 -m unittest` in `recipe/`."""

import tempfile
import unittest
from pathlib import Path

import sgd

from .__main__ import SERVICES
from .catalog import load
from .dialogues import generate


class DialogueTest(unittest.TestCase):
    def setUp(self) -> None:
        catalog = load(sorted(SERVICES.glob("*.toml")))
        self.assertEqual(catalog.problems, [])
        self.specs = catalog.services

    def test_a_seed_fixes_the_output(self) -> None:
        self.assertEqual(generate(self.specs, 1, 50), generate(self.specs, 1, 50))

    def test_every_value_is_a_member_or_was_said(self) -> None:
        corpus = generate(self.specs, 2, 1000)
        members = {
            (service.service_name, slot.name): slot.possible_values
            for service in corpus.services
            for slot in service.slots
        }
        for dialogue in corpus.dialogues:
            said: list[str] = []
            for turn in dialogue.turns:
                for frame in turn.frames:
                    spans = [turn.utterance[s.start : s.exclusive_end] for s in frame.slots]
                    said += spans
                    if frame.state is None:
                        continue
                    for span, words in zip(frame.slots, spans, strict=True):
                        self.assertIn(words, frame.state.slot_values[span.slot])
                    for slot, values in frame.state.slot_values.items():
                        allowed = {sgd.DONTCARE, *(members[frame.service, slot] or said)}
                        self.assertLessEqual(set(values), allowed, turn.utterance)

    def test_a_problem_names_its_file_service_and_cause(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "vets.toml")
            path.write_text(
                '[[service]]\nname = "vet"\nabout = "A vet"\n'
                '[service.intent.book]\nabout = ["Book"]\nopen = ["book"]\nrequired = ["day"]\n'
            )
            expected = f"{path}: service vet: intent book: unknown slot 'day'"
            self.assertEqual(load([path]).problems, [expected])
