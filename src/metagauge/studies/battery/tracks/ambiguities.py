"""Model-written sentences with two readings, and the contexts that favour each.

No context repeats a word of a reading's `gloss`, so matching words does not answer an item.
"""

from typing import NamedTuple


class Reading(NamedTuple):
    gloss: str
    scene: str
    """Comes before the sentence."""
    sequel: str
    """Comes after it, and settles the reading."""
    topic: str
    """For a distractor that pulls towards this reading."""


class Ambiguity(NamedTuple):
    word: str
    sentence: str
    """With {} for a name, as in the readings."""
    readings: tuple[Reading, ...]


def _read(table: str) -> tuple[Ambiguity, ...]:
    found = []
    for block in table.strip().split("\n\n"):
        head, *rows = (line.split(" | ") for line in block.splitlines())
        found.append(Ambiguity(head[0], head[1], tuple(Reading(*row) for row in rows)))
    return tuple(found)


WORDS = _read("""
bank | {} walked to the bank.
a place for money | {} had a cheque to pay in. | Its cashiers were busy. | loans and savings
the side of a river | {} wanted to launch the canoe. | Its mud was slippery. | trout and reeds

bat | {} looked at the bat.
a flying animal | {} was surveying cave wildlife. | It yawned and blinked. | caves and moths
a club for games | {} was next to face the pitcher. | Its handle was split. | baseball

crane | {} watched the crane.
a tall bird | {} was counting marsh wildlife. | It preened its feathers. | nests and marshes
a lifting machine | {} ran the building site. | Its cable was rusty. | building sites

seal | {} examined the seal.
a sea mammal | {} was the zoo's vet. | It barked for fish. | walruses and whales
a wax stamp | {} was handed a royal letter. | It bore the king's crest. | royal letters

match | {} waited for the match.
a sports contest | {} had a stadium ticket. | It kicked off at three. | football
a stick for fire | {} held out an unlit candle. | It was too damp to strike. | candles and stoves

mouse | {} found the mouse.
a small rodent | {} heard squeaks in the barn. | It was nibbling grain. | cats and cheese
a pointing device | {} was unpacking a new computer. | Its USB plug was bent. | laptops

trunk | {} measured the trunk.
the stem of a tree | {} was about to fell an oak. | Its bark was mossy. | oaks and forests
a large travel case | {} was packing for a voyage. | Its lid was locked. | luggage

bulb | {} picked up the bulb.
part of a plant | {} was putting in tulips. | It had begun to sprout. | tulips and gardens
part of a lamp | {} was rewiring the ceiling light. | It was rated 60 watts. | electric lighting

pitcher | {} pointed at the pitcher.
a jug for drinks | {} wanted more lemonade. | Its spout was chipped. | pottery and lemonade
a baseball player | {} was coaching the ninth inning. | He waved back. | home runs

organ | {} studied the organ.
a part of the body | {} was a transplant surgeon. | Its arteries were blocked. | surgery
a musical instrument | {} was to play at the cathedral. | Its pedals were worn. | hymns and choirs

ruler | {} asked for the ruler.
a measuring stick | {} had to draw a straight line. | It was marked in inches. | school geometry
a head of state | {} came to the palace as an envoy. | She was on her throne. | kings and queens

port | {} liked the port.
a sweet wine | {} sipped a glass after dinner. | It tasted of plums. | vineyards
a town with docks | {} had just sailed in. | Its quays were lively. | ships and cargo

nail | {} looked at the nail.
a metal spike | {} was hammering planks. | It had rusted in the fence. | carpentry
a finger's hard tip | {} was giving a manicure. | It had grown very long. | manicures

calf | {} rubbed the calf.
a young cow | {} was in the barn after a birth. | It mooed softly. | dairy farms
a part of the leg | {} was treating a runner's cramp. | The sprinter winced. | running injuries

deck | {} checked the deck.
a pack of cards | {} was about to deal for poker. | Its aces were missing. | poker
a floor of a ship | {} was on watch at sea. | Its planks were awash. | sailors

jam | {} complained about the jam.
a fruit spread | {} was eating toast. | It tasted too sugary. | scones and berries
a traffic queue | {} was stuck on the motorway. | It stretched for miles. | motorways

cell | {} inspected the cell.
a prison room | {} was a guard at the jail. | Its bunk was unmade. | jails and convicts
a unit of life | {} bent over the microscope. | Its nucleus was dividing. | microbes and genes

chips | {} counted the chips.
pieces of potato | {} was sharing out a fried snack. | They were hot and salty. | fried food
tokens for gambling | {} had won at roulette. | The croupier cashed them. | casinos
""")

PRONOUNS = _read("""
it | {} saw a van hit a gate, and it needed repairs.
the van | Nothing but a vehicle was harmed that day. | A new engine was fitted. | cars and garages
the gate | No vehicle was harmed that day. | A new latch and post were fitted. | fences and hinges

it | {} dropped a vase on a laptop, and it broke.
the vase | No electronics were harmed that day. | It will never hold flowers again. | pottery
the laptop | No pottery was harmed that day. | It will never boot again. | computers
""")
