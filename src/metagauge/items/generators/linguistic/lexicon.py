"""Model-written word lists. Inflections are those on which British and American English agree."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _forms(text: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(entry.split("/")) for entry in text.split())


# No word has a common second sense in another group, which rules out kiwi, temple and crane.
MEANINGS = {
    "bird": _words("""sparrow eagle pigeon owl parrot penguin crow robin falcon ostrich swan heron
        pelican vulture magpie flamingo"""),
    "fruit": _words("""apple banana pear grape mango lemon apricot melon papaya pineapple
        strawberry raspberry grapefruit nectarine fig guava"""),
    "tool": _words("""hammer chisel sickle wrench shovel rake spanner mallet crowbar hacksaw
        trowel hatchet pickaxe spade scythe pitchfork"""),
    "vehicle": _words("""car bus truck van taxi tractor bicycle tram lorry scooter ambulance
        motorcycle limousine minibus moped jeep"""),
    "garment": _words("""shirt coat skirt jacket sweater dress blouse vest cardigan raincoat
        waistcoat gown cloak tunic kimono poncho"""),
    "body part": _words("""arm leg knee elbow ankle wrist thumb shoulder chin nose ear finger thigh
        forehead eyelid toe"""),
    "musical instrument": _words("""piano violin guitar flute trumpet cello harp clarinet oboe
        banjo trombone tuba saxophone accordion bassoon harmonica"""),
    "building": _words("""house castle church barn cottage palace chapel hotel mosque cathedral
        bungalow skyscraper warehouse mansion hut lighthouse"""),
    "drink": _words("""tea coffee milk juice beer wine lemonade cider whisky vodka brandy soda
        espresso milkshake rum cola"""),
    "job": _words("""teacher doctor nurse farmer lawyer baker dentist plumber pilot chef butcher
        waiter architect librarian surgeon carpenter"""),
}
WORDS = tuple(word for words in MEANINGS.values() for word in words)

ANIMALS = _words("""dog cat cow pig fox horse goat rabbit lion tiger bear wolf monkey donkey zebra
    camel otter mouse rat duck frog panda badger llama""")
TRANSITIVE_VERBS = _words("""chased followed watched pushed kicked licked greeted helped visited
    tickled scratched admired carried touched washed warned hugged teased""")
"""Each is both a past tense and a past participle."""

PEOPLE = _forms("""boy/boys girl/girls teacher/teachers doctor/doctors farmer/farmers pilot/pilots
    nurse/nurses baker/bakers singer/singers driver/drivers student/students painter/painters
    child/children man/men woman/women""")
STATES = _words("happy tired hungry busy late ready calm angry")
SOCIAL_VERBS = _words("greeted helped visited admired warned thanked")
PREPOSITIONS = ("near", "behind", "beside", "next to")

PLAIN_VERBS = _words("""walk talk jump play help look cook clean open call work paint climb kick
    pull lift wait start turn listen visit laugh shout count ask answer rain melt pack park plant
    print pour roll sail show stay want yell fold hunt join land lock mail mark offer order pick
    point rest""")
"""Verbs that take -s, -ed and -ing with no change of spelling."""

IRREGULAR_VERBS = _forms("""go/went/gone eat/ate/eaten see/saw/seen take/took/taken give/gave/given
    write/wrote/written speak/spoke/spoken break/broke/broken choose/chose/chosen drive/drove/driven
    fall/fell/fallen know/knew/known grow/grew/grown throw/threw/thrown draw/drew/drawn
    ride/rode/ridden rise/rose/risen steal/stole/stolen wear/wore/worn
    freeze/froze/frozen begin/began/begun swim/swam/swum shake/shook/shaken
    forgive/forgave/forgiven swear/swore/sworn do/did/done arise/arose/arisen
    withdraw/withdrew/withdrawn mistake/mistook/mistaken overtake/overtook/overtaken
    undo/undid/undone foresee/foresaw/foreseen outgrow/outgrew/outgrown rewrite/rewrote/rewritten
    undergo/underwent/undergone overthrow/overthrew/overthrown forsake/forsook/forsaken
    undertake/undertook/undertaken""")
"""Base form, past tense and past participle."""

NOUNS = (
    *PEOPLE,
    *_forms("""foot/feet tooth/teeth goose/geese mouse/mice ox/oxen knife/knives leaf/leaves
        wolf/wolves city/cities baby/babies box/boxes bus/buses glass/glasses dress/dresses
        lens/lenses circus/circuses crisis/crises thesis/theses criterion/criteria
        stimulus/stimuli atlas/atlases"""),
)
NUMBER_WORDS = _words("""zero one two three four five six seven eight nine ten eleven twelve
    thirteen fourteen fifteen""")
