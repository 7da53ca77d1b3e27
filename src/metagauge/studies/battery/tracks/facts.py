"""Model-written tables of well-established facts for T6. A slash separates accepted spellings."""

from datetime import date

from metagauge.items.generators.factual import nature


def _pairs(text: str) -> tuple[tuple[str, str], ...]:
    rows = (row.strip().split(": ") for row in text.replace("\n", ";").split(";") if row.strip())
    return tuple((subject, value) for subject, value in rows)


SYMBOLS = [element.symbol for element in nature.ELEMENTS[:92]]
"""In order of atomic number."""

_NAMES = {element.symbol: element.name for element in nature.ELEMENTS} | {"W": "tungsten/wolfram"}
ELEMENTS = [
    [(symbol, _NAMES[symbol]) for symbol in tier.split()]
    for tier in ("O H C N He Ca Fe Au Zn Cl Na Cu", "Sb Sn W Mn Mo Pd Rb Tl Ta Nb Ru Bi")
]

YEARS = (
    _pairs("""
    the Second World War end: 1945; the First World War begin: 1914; the Titanic sink: 1912
    people first walk on the Moon: 1969; the Berlin Wall fall: 1989
    Columbus first reach the Americas: 1492; the Battle of Hastings take place: 1066
    the United States declare independence: 1776; Japan attack Pearl Harbor: 1941
    a Paris crowd storm the Bastille: 1789
    """),
    _pairs("""
    King John seal Magna Carta: 1215; the Ottomans take Constantinople: 1453
    the Spanish Armada first sail against England: 1588; the Suez Canal open: 1869
    the Great Fire of London break out: 1666; the Battle of Trafalgar take place: 1805
    the Panama Canal open: 1914; the Battle of Agincourt take place: 1415
    Ghana become independent: 1957; the United States buy Alaska: 1867
    """),
    _pairs("""
    Russia and Qing China sign the Treaty of Nerchinsk: 1689; the Battle of Manzikert happen: 1071
    the Treaty of Karlowitz get signed: 1699; the Battle of Ain Jalut take place: 1260
    the Battle of Chaldiran take place: 1514; the Treaty of Nystad get signed: 1721
    the Battle of Talikota take place: 1565; the Battle of Tondibi take place: 1591
    the Treaty of Turkmenchay get signed: 1828; the Battle of Bouvines take place: 1214
    """),
)

DATED_EVENTS = (
    ("the storming of the Bastille", date(1789, 7, 14)),
    ("the Battle of Trafalgar", date(1805, 10, 21)),
    ("the Battle of Waterloo", date(1815, 6, 18)),
    ("the Gettysburg Address", date(1863, 11, 19)),
    ("the Wright brothers' first powered flight", date(1903, 12, 17)),
    ("the killing of Franz Ferdinand", date(1914, 6, 28)),
    ("the signing of the 1919 Treaty of Versailles", date(1919, 6, 28)),
    ("D-Day in Normandy", date(1944, 6, 6)),
    ("Gagarin's space flight", date(1961, 4, 12)),
    ("the fall of the Berlin Wall", date(1989, 11, 9)),
)

CAPITALS = (
    _pairs("""
    France: Paris; Japan: Tokyo; Italy: Rome/Roma; Spain: Madrid; Germany: Berlin; Egypt: Cairo
    Russia: Moscow; Greece: Athens; Portugal: Lisbon/Lisboa; Ireland: Dublin
    """),
    _pairs("""
    Australia: Canberra; Canada: Ottawa; Nigeria: Abuja; Morocco: Rabat; Slovenia: Ljubljana
    Pakistan: Islamabad; Uruguay: Montevideo; Ghana: Accra; Latvia: Riga; New Zealand: Wellington
    """),
    _pairs("""
    Bhutan: Thimphu; Suriname: Paramaribo; Kyrgyzstan: Bishkek; Eritrea: Asmara; Belize: Belmopan
    Malawi: Lilongwe; Mauritania: Nouakchott; the Solomon Islands: Honiara; Lesotho: Maseru
    the Federated States of Micronesia: Palikir
    """),
    _pairs("""
    Russia's republic of Tuva: Kyzyl; Russia's republic of Khakassia: Abakan
    Russia's republic of Kalmykia: Elista; Brazil's state of Tocantins: Palmas
    India's state of Mizoram: Aizawl; Argentina's province of Chubut: Rawson
    Nigeria's state of Yobe: Damaturu; Nigeria's state of Jigawa: Dutse
    Indonesia's province of West Sulawesi: Mamuju; Mozambique's province of Niassa: Lichinga
    """),
)

PAST_TENSES = _pairs("""
    go: went; eat: ate; buy: bought; teach: taught; swim: swam; write: wrote; drive: drove
    catch: caught; speak: spoke; take: took; think: thought; choose: chose
    """)

LONG_WORDS = (  # noqa: SIM905
    "necessary temperature restaurant independent experience territory refrigerator interesting"
    " engineering preference strawberry literature reservation entertainment represent"
    " centimetre persistent stationery tenderness wilderness remembrance intersection"
    " enterprise transparent"
).split()
