"""Writes services whose slots differ by one word, such as `bride_age` and `groom_age`.

Large forms are full of such slots, and only their names tell them apart.

usage: python3 twins.py OUT
"""

import json
import random
import sys
from dataclasses import dataclass
from pathlib import Path

SERVICES = 400
DIALOGUES = 12
OWNERS = (
    "bride groom driver tenant landlord buyer seller guest host child parent coach captain "
    "pilot nurse witness sponsor author editor tutor header footer sidebar banner logo button "
    "menu title caption border sleeve collar pocket lining hood engine tyre brake battery "
    "bumper starter dessert sauce salad soup cake icing lid base handle strap frame lens cover "
    "spine server proxy backup cache queue north south east west morning evening inner outer "
    "front rear left right upper lower primary spare violin drum guitar flute tent stove kayak"
)
TRAITS = {
    "name": "Ines Duarte,Kofi,Blue Comet,Marek Nowak,Aurora,Yuki Tan",
    "code": "QX-14,7731,B22,zz90,K-204-A",
    "age": "34,seven,19,sixty two,4 years",
    "weight": "3 kg,450 grams,12 pounds,80,two tonnes",
    "height": "180 cm,six feet,42,1.2 m,30 px",
    "length": "4 m,ten inches,75,20 minutes,half a mile",
    "price": "$40,19.99,300 euros,twelve dollars,£8",
    "brand": "Norvik,Acme,Silver Fox,Tamura,Bellini",
    "style": "modern,rustic,bold,plain,art deco,classic",
    "finish": "matte,silver,glossy,copper,satin,walnut",
    "shade": "navy,pale yellow,silver,copper,black,olive",
    "fabric": "linen,wool,silk,denim,olive canvas",
    "origin": "Peru,Lyon,New Zealand,Osaka,Kenya",
    "label": "fragile,Summer Sale,keep dry,do not touch,urgent",
    "status": "ready,on hold,missing,approved,broken",
    "count": "3,twelve,40,two,150",
    "size": "large,12,extra small,medium,44",
    "date": "Friday,3 May,tomorrow,next week,the 21st",
    "rating": "five stars,8,poor,A plus,4.5",
    "pattern": "stripes,plain,tartan,polka dots,floral",
}
PHRASINGS = (
    "{owner} {trait} {value}",
    "{owner} {trait}: {value}",
    "the {owner} {trait} is {value}",
    "the {owner}'s {trait} will be {value}",
    "the {trait} of the {owner} is {value}",
    "make the {owner} {trait} {value}",
    "change the {trait} of the {owner} to {value}",
    "put {value} as the {owner} {trait}",
    "use {value} for the {trait} of the {owner}",
    "for the {owner}, the {trait} has to be {value}",
    "I want the {owner} {trait} to be {value}",
    "{value} is the {owner}'s {trait}",
)
NAMINGS = ("{owner}_{trait}", "{owner}.{trait}", "{trait}_of_{owner}", "{owner}{Trait}")
DESCRIPTIONS = (
    "",
    "{Trait} of the {owner}",
    "The {owner}'s {trait}",
    "Which {trait} the {owner} has",
)


@dataclass(frozen=True)
class Twin:
    owner: str
    trait: str

    def spelled(self, template: str, value: str = "") -> str:
        return template.format(
            owner=self.owner, trait=self.trait, Trait=self.trait.title(), value=value
        )


def turn(twins: list[Twin], naming: str, rng: random.Random) -> dict[str, object]:
    said = rng.sample(twins, rng.choice([1, 1, 2]))
    values = {twin: rng.choice(TRAITS[twin.trait].split(",")) for twin in said}
    text = " and ".join(twin.spelled(rng.choice(PHRASINGS), values[twin]) for twin in said)
    labels = {twin.spelled(naming): value for twin, value in values.items()}
    return {"user": text[0].upper() + text[1:], "intent": "fill_in", "set": labels}


def main(out: Path) -> None:
    rng = random.Random(0)
    services, dialogues = [], []
    for number in range(SERVICES):
        name, naming, description = f"form_{number}", rng.choice(NAMINGS), rng.choice(DESCRIPTIONS)
        traits = rng.sample(list(TRAITS), rng.randint(2, 4))
        owners = rng.sample(OWNERS.split(), rng.randint(2, 5))
        twins = [Twin(owner, trait) for owner in owners for trait in traits]
        slots = [{"name": t.spelled(naming), "description": t.spelled(description)} for t in twins]
        intent = {"name": "fill_in", "optional_slots": {slot["name"]: "dontcare" for slot in slots}}
        services.append({"service_name": name, "slots": slots, "intents": [intent]})
        for _ in range(DIALOGUES):
            turns = [turn(twins, naming, rng) for _ in range(rng.randint(1, 2))]
            dialogues.append({"services": [name], "turns": turns})
    out.mkdir(parents=True, exist_ok=True)
    (out / "schema.json").write_text(json.dumps(services))
    (out / "transcripts.json").write_text(json.dumps(dialogues))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
