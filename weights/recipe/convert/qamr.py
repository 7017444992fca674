"""QAMR: questions about a sentence stand for slot descriptions, and their answers for values."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random

from sgd import Service, Slot, Span

from .corpus import Corpus, open_intent, user_turn
from .text import Extent, content_words, detokenize, find, stems, words

_MAX_DIALOGUES = 4000
_ROUNDS = 3
_MAX_ANSWER_TOKENS = 5


@dataclass
class _Question:
    name: str
    text: str
    answer: Extent


@dataclass
class _Sentence:
    article: str
    text: str
    questions: list[_Question]


def convert(source: Path, corpus: Corpus, rng: Random) -> None:
    sentences = _read(source)
    everything = [(s.article, question) for s in sentences for question in s.questions]
    # A sentence has dozens of questions, so it is used again with those that are left.
    for sentence in sentences * _ROUNDS:
        asked = _draw(sentence, rng)
        if len(asked) < 3 or len(corpus.dialogues) == _MAX_DIALOGUES:
            continue
        heard = stems(sentence.text)
        strangers = [
            question
            for article, question in rng.sample(everything, 30)
            if article != sentence.article
            and len(stems(question.text)) >= 2
            and not stems(question.text) & heard
        ]
        unset = strangers[: rng.randint(1, 2)]
        slots = list({q.name: Slot(q.name, q.text) for q in (*unset, *asked)}.values())
        rng.shuffle(slots)
        intent = open_intent("RecordFacts", "Note down the facts of a statement", slots)
        service = Service("Facts", "Takes notes on what the user reports", slots, [intent])
        spans = [Span(q.name, q.answer.start, q.answer.end) for q in asked]
        corpus.add([service], [user_turn(sentence.text, service, intent.name, spans)])


def _draw(sentence: _Sentence, rng: Random) -> list[_Question]:
    """Take up to six questions with separate answers out of the sentence's stock."""
    wanted = rng.randint(3, 6)
    drawn: list[_Question] = []
    for question in rng.sample(sentence.questions, len(sentence.questions)):
        clash = any(q.name == question.name or q.answer.overlaps(question.answer) for q in drawn)
        if len(drawn) < wanted and not clash:
            drawn.append(question)
    used = [question.name for question in drawn]
    sentence.questions = [q for q in sentence.questions if q.name not in used]
    return drawn


def _read(source: Path) -> list[_Sentence]:
    tokens = {row[0]: row[1].split(" ") for row in _rows(source / "wiki-sentences.tsv")}
    rows: dict[str, list[list[str]]] = defaultdict(list)
    for row in _rows(source / "dev.tsv") + _rows(source / "test.tsv"):
        rows[row[0]].append(row)
    sentences = []
    for key, own in rows.items():
        text, extents = detokenize(tokens[key])
        questions = [question for row in own if (question := _question(row, text, extents))]
        sentences.append(_Sentence(key.rsplit(":", 2)[0], text, questions))
    return sentences


def _question(row: list[str], sentence: str, extents: list[Extent]) -> _Question | None:
    """The row's question, if both validators chose its writer's short, contiguous answer."""
    text, indices = row[5].strip(), sorted(map(int, row[6].split()))
    agreed = all(judgment.partition(":")[2] == row[6] for judgment in row[7:9])
    contiguous = bool(indices) and indices[-1] - indices[0] + 1 == len(indices)
    if not agreed or not contiguous or len(indices) > _MAX_ANSWER_TOKENS:
        return None
    answer = Extent(extents[indices[0]].start, extents[indices[-1]].end)
    said, subject = answer.of(sentence), content_words(text)
    clean = said[0].isalnum() and said[-1].isalnum() and bool(content_words(said))
    if not clean or not subject or find(said, text) or find(said, sentence) != [answer]:
        return None
    return _Question("_".join(dict.fromkeys([words(text)[0], *subject[:3]])), text, answer)


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line]
