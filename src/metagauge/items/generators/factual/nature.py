"""Model-written tables of the elements and of countries.

Elements follow the IUPAC periodic table, and calling codes ITU-T E.164. Countries with several
capitals, a disputed one, or a large part on a second continent are left out.
"""

from typing import NamedTuple


class Element(NamedTuple):
    number: int
    symbol: str
    name: str


class Country(NamedTuple):
    name: str
    capital: str
    continent: str
    latitude: int
    """Of the capital, to the nearest degree, like the longitude."""
    longitude: int
    calling_code: int


_ELEMENTS = """
H hydrogen He helium Li lithium Be beryllium B boron C carbon N nitrogen O oxygen F fluorine
Ne neon Na sodium Mg magnesium Al aluminium Si silicon P phosphorus S sulfur Cl chlorine Ar argon
K potassium Ca calcium Sc scandium Ti titanium V vanadium Cr chromium Mn manganese Fe iron
Co cobalt Ni nickel Cu copper Zn zinc Ga gallium Ge germanium As arsenic Se selenium Br bromine
Kr krypton Rb rubidium Sr strontium Y yttrium Zr zirconium Nb niobium Mo molybdenum Tc technetium
Ru ruthenium Rh rhodium Pd palladium Ag silver Cd cadmium In indium Sn tin Sb antimony Te tellurium
I iodine Xe xenon Cs caesium Ba barium La lanthanum Ce cerium Pr praseodymium Nd neodymium
Pm promethium Sm samarium Eu europium Gd gadolinium Tb terbium Dy dysprosium Ho holmium Er erbium
Tm thulium Yb ytterbium Lu lutetium Hf hafnium Ta tantalum W tungsten Re rhenium Os osmium
Ir iridium Pt platinum Au gold Hg mercury Tl thallium Pb lead Bi bismuth Po polonium At astatine
Rn radon Fr francium Ra radium Ac actinium Th thorium Pa protactinium U uranium Np neptunium
Pu plutonium Am americium Cm curium Bk berkelium Cf californium Es einsteinium Fm fermium
Md mendelevium No nobelium Lr lawrencium Rf rutherfordium Db dubnium Sg seaborgium Bh bohrium
Hs hassium Mt meitnerium Ds darmstadtium Rg roentgenium Cn copernicium Nh nihonium Fl flerovium
Mc moscovium Lv livermorium Ts tennessine Og oganesson
""".split()  # noqa: SIM905
ELEMENTS = tuple(
    Element(index // 2 + 1, _ELEMENTS[index], _ELEMENTS[index + 1])
    for index in range(0, len(_ELEMENTS), 2)
)

# In each continent, the countries before the bar are the well-known ones.
_COUNTRIES = {
    "Europe": """
        France,Paris,49,2,33; Germany,Berlin,53,13,49; Italy,Rome,42,12,39; Spain,Madrid,40,-4,34;
        Portugal,Lisbon,39,-9,351; Greece,Athens,38,24,30; Austria,Vienna,48,16,43;
        Ireland,Dublin,53,-6,353; Norway,Oslo,60,11,47; Sweden,Stockholm,59,18,46;
        Denmark,Copenhagen,56,13,45; Poland,Warsaw,52,21,48; Finland,Helsinki,60,25,358;
        Belgium,Brussels,51,4,32; Hungary,Budapest,47,19,36 |
        Romania,Bucharest,44,26,40; Bulgaria,Sofia,43,23,359; Croatia,Zagreb,46,16,385;
        Serbia,Belgrade,45,20,381; Slovakia,Bratislava,48,17,421; Slovenia,Ljubljana,46,15,386;
        Estonia,Tallinn,59,25,372; Latvia,Riga,57,24,371; Lithuania,Vilnius,55,25,370;
        Belarus,Minsk,54,28,375; Ukraine,Kyiv,50,31,380; Albania,Tirana,41,20,355;
        Iceland,Reykjavik,64,-22,354; Malta,Valletta,36,15,356; Moldova,Chisinau,47,29,373;
        North Macedonia,Skopje,42,21,389; Czechia,Prague,50,14,420""",
    "Asia": """
        Japan,Tokyo,36,140,81; China,Beijing,40,116,86; India,New Delhi,29,77,91;
        Thailand,Bangkok,14,101,66; South Korea,Seoul,38,127,82; Vietnam,Hanoi,21,106,84;
        Iran,Tehran,36,51,98; Iraq,Baghdad,33,44,964; Afghanistan,Kabul,35,69,93;
        Pakistan,Islamabad,34,73,92 |
        Nepal,Kathmandu,28,85,977; Bangladesh,Dhaka,24,90,880; Cambodia,Phnom Penh,12,105,855;
        Laos,Vientiane,18,103,856; Mongolia,Ulaanbaatar,48,107,976; Jordan,Amman,32,36,962;
        Lebanon,Beirut,34,36,961; Syria,Damascus,34,36,963; Saudi Arabia,Riyadh,25,47,966;
        Qatar,Doha,25,52,974; Oman,Muscat,24,58,968; Bahrain,Manama,26,51,973;
        Uzbekistan,Tashkent,41,69,998; Kyrgyzstan,Bishkek,43,75,996; Bhutan,Thimphu,27,90,975;
        Tajikistan,Dushanbe,39,69,992; Turkmenistan,Ashgabat,38,58,993""",
    "Africa": """
        Kenya,Nairobi,-1,37,254; Nigeria,Abuja,9,7,234; Ethiopia,Addis Ababa,9,39,251;
        Ghana,Accra,6,0,233; Morocco,Rabat,34,-7,212; Uganda,Kampala,0,33,256 |
        Senegal,Dakar,15,-17,221; Mali,Bamako,13,-8,223; Niger,Niamey,14,2,227;
        Angola,Luanda,-9,13,244; Zambia,Lusaka,-15,28,260; Zimbabwe,Harare,-18,31,263;
        Namibia,Windhoek,-23,17,264; Botswana,Gaborone,-25,26,267; Rwanda,Kigali,-2,30,250;
        Mozambique,Maputo,-26,33,258; Madagascar,Antananarivo,-19,48,261; Gabon,Libreville,0,9,241;
        Somalia,Mogadishu,2,45,252; Libya,Tripoli,33,13,218; Malawi,Lilongwe,-14,34,265;
        Liberia,Monrovia,6,-11,231; Sierra Leone,Freetown,8,-13,232; Eritrea,Asmara,15,39,291;
        Mauritania,Nouakchott,18,-16,222; Burkina Faso,Ouagadougou,12,-2,226""",
    "South America": """
        Argentina,Buenos Aires,-35,-58,54; Peru,Lima,-12,-77,51; Chile,Santiago,-33,-71,56;
        Colombia,Bogota,5,-74,57; Venezuela,Caracas,10,-67,58; Brazil,Brasilia,-16,-48,55 |
        Ecuador,Quito,0,-79,593; Uruguay,Montevideo,-35,-56,598; Paraguay,Asuncion,-25,-58,595;
        Guyana,Georgetown,7,-58,592; Suriname,Paramaribo,6,-55,597""",
    "North America": """
        Canada,Ottawa,45,-76,1; Cuba,Havana,23,-82,53 |
        Nicaragua,Managua,12,-86,505; Costa Rica,San Jose,10,-84,506; Belize,Belmopan,17,-89,501;
        Haiti,Port-au-Prince,19,-72,509""",
}
CONTINENTS = tuple(_COUNTRIES)


def _countries(part: int) -> tuple[Country, ...]:
    return tuple(
        Country(name, capital, continent, *map(int, numbers))
        for continent, text in _COUNTRIES.items()
        for row in text.split("|")[part].split(";")
        for name, capital, *numbers in [row.strip().split(",")]
    )


FAMILIAR_COUNTRIES, OTHER_COUNTRIES = _countries(0), _countries(1)
COUNTRIES = FAMILIAR_COUNTRIES + OTHER_COUNTRIES

OTHER_NAMES: dict[str, tuple[str, ...]] = {
    "aluminium": ("aluminum",),
    "sulfur": ("sulphur",),
    "caesium": ("cesium",),
    "tungsten": ("wolfram",),
    "Czechia": ("Czech Republic",),
    "South Korea": ("Republic of Korea",),
    "North Macedonia": ("Macedonia",),
    "China": ("People's Republic of China",),
    "Ireland": ("Republic of Ireland",),
    "Vietnam": ("Viet Nam",),
    "Kyiv": ("Kiev",),
    "New Delhi": ("Delhi",),
    "Ulaanbaatar": ("Ulan Bator",),
    "Santiago": ("Santiago de Chile",),
}
