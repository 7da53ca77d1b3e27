"""Model-written tables of dates, books, counts and kinds of thing. Years are Common Era."""

from typing import NamedTuple


class Book(NamedTuple):
    title: str
    author: str
    year: int
    """When it first appeared as a complete book."""


def _entries(text: str) -> tuple[str, ...]:
    return tuple(" ".join(entry.split()) for entry in text.split(";"))


def _numbered(text: str) -> dict[str, int]:
    return {name: int(number) for number, name in (row.split(" ", 1) for row in _entries(text))}


def _books(text: str) -> tuple[Book, ...]:
    return tuple(
        Book(title, author, year)
        for entry, year in _numbered(text).items()
        for title, author in [entry.split(" by ")]
    )


FAMILIAR_EVENTS = _numbered("""
    1066 the Battle of Hastings; 1215 the sealing of Magna Carta by King John;
    1492 Columbus's first landing in the Americas; 1776 the US Declaration of Independence;
    1789 the storming of the Bastille; 1815 the Battle of Waterloo;
    1861 the start of the American Civil War; 1912 the sinking of the Titanic;
    1914 the start of the First World War; 1929 the Wall Street Crash;
    1941 the attack on Pearl Harbor; 1945 the end of the Second World War;
    1963 the assassination of John F. Kennedy; 1969 the first crewed Moon landing;
    1989 the fall of the Berlin Wall; 1666 the Great Fire of London; 1986 the Chernobyl disaster;
    2001 the September 11 attacks""")
OTHER_EVENTS = _numbered("""
    800 Charlemagne's coronation as emperor; 1071 the Battle of Manzikert;
    1099 the First Crusade's capture of Jerusalem; 1187 the Battle of Hattin;
    1227 the death of Genghis Khan; 1258 the Mongol sack of Baghdad; 1314 the Battle of Bannockburn;
    1346 the Battle of Crécy; 1410 the Battle of Grunwald; 1415 the Battle of Agincourt;
    1431 the execution of Joan of Arc; 1453 the Ottoman capture of Constantinople;
    1485 the Battle of Bosworth Field; 1494 the Treaty of Tordesillas;
    1517 Luther's Ninety-five Theses; 1521 the fall of Tenochtitlan;
    1536 the execution of Anne Boleyn; 1555 the Peace of Augsburg;
    1588 the defeat of the Spanish Armada; 1598 the Edict of Nantes; 1600 the Battle of Sekigahara;
    1605 the discovery of the Gunpowder Plot; 1620 the Mayflower's voyage to Plymouth;
    1645 the Battle of Naseby; 1648 the Peace of Westphalia; 1690 the Battle of the Boyne;
    1704 the Battle of Blenheim; 1709 the Battle of Poltava; 1746 the Battle of Culloden;
    1757 the Battle of Plassey; 1773 the Boston Tea Party; 1781 the British surrender at Yorktown;
    1793 the execution of Louis XVI; 1803 the Louisiana Purchase; 1805 the Battle of Trafalgar;
    1812 the Battle of Borodino; 1821 the death of Napoleon Bonaparte; 1836 the Battle of the Alamo;
    1840 the Treaty of Waitangi; 1842 the Treaty of Nanking; 1854 the Battle of Balaclava;
    1859 the Battle of Solferino; 1863 the Battle of Gettysburg;
    1865 the assassination of Abraham Lincoln; 1867 the Alaska Purchase;
    1869 the opening of the Suez Canal; 1876 the Battle of the Little Bighorn;
    1879 the Battle of Isandlwana; 1896 the first modern Olympic Games;
    1898 the Battle of Omdurman; 1901 the death of Queen Victoria;
    1903 the Wright brothers' first powered flight; 1905 the Battle of Tsushima;
    1916 the Battle of Jutland; 1917 the October Revolution in Russia;
    1922 the discovery of Tutankhamun's tomb; 1927 Lindbergh's solo Atlantic flight;
    1937 the Hindenburg disaster; 1938 the Munich Agreement; 1942 the Battle of Midway;
    1944 the D-Day landings in Normandy; 1947 the partition of India; 1949 the founding of NATO;
    1950 the start of the Korean War; 1953 the death of Joseph Stalin;
    1954 the Battle of Dien Bien Phu; 1957 the launch of Sputnik 1; 1961 Gagarin's space flight;
    1962 the Cuban Missile Crisis; 1968 the Tet Offensive; 1974 Richard Nixon's resignation;
    1975 the fall of Saigon; 1978 the Camp David Accords; 1982 the Falklands War;
    1990 Nelson Mandela's release from prison; 1991 the dissolution of the Soviet Union;
    1997 the handover of Hong Kong""")
EVENTS = FAMILIAR_EVENTS | OTHER_EVENTS

FAMILIAR_BOOKS = _books("""
    1813 Pride and Prejudice by Jane Austen; 1838 Oliver Twist by Charles Dickens;
    1869 War and Peace by Leo Tolstoy; 1851 Moby-Dick by Herman Melville;
    1818 Frankenstein by Mary Shelley; 1897 Dracula by Bram Stoker;
    1945 Animal Farm by George Orwell; 1925 The Great Gatsby by F. Scott Fitzgerald;
    1937 The Hobbit by J. R. R. Tolkien; 1960 To Kill a Mockingbird by Harper Lee;
    1876 The Adventures of Tom Sawyer by Mark Twain; 1862 Les Misérables by Victor Hugo;
    1952 The Old Man and the Sea by Ernest Hemingway; 1843 A Christmas Carol by Charles Dickens;
    1865 Alice's Adventures in Wonderland by Lewis Carroll; 1977 The Shining by Stephen King;
    1934 Murder on the Orient Express by Agatha Christie;
    1964 Charlie and the Chocolate Factory by Roald Dahl""")
OTHER_BOOKS = _books("""
    1667 Paradise Lost by John Milton; 1719 Robinson Crusoe by Daniel Defoe;
    1726 Gulliver's Travels by Jonathan Swift; 1749 Tom Jones by Henry Fielding;
    1759 Candide by Voltaire; 1764 The Castle of Otranto by Horace Walpole;
    1766 The Vicar of Wakefield by Oliver Goldsmith; 1778 Evelina by Frances Burney;
    1794 The Mysteries of Udolpho by Ann Radcliffe; 1811 Sense and Sensibility by Jane Austen;
    1814 Waverley by Walter Scott; 1826 The Last of the Mohicans by James Fenimore Cooper;
    1830 The Red and the Black by Stendhal; 1842 Dead Souls by Nikolai Gogol;
    1844 The Three Musketeers by Alexandre Dumas; 1847 Jane Eyre by Charlotte Brontë;
    1850 The Scarlet Letter by Nathaniel Hawthorne; 1854 Walden by Henry David Thoreau;
    1852 Uncle Tom's Cabin by Harriet Beecher Stowe; 1857 Madame Bovary by Gustave Flaubert;
    1860 The Woman in White by Wilkie Collins; 1861 Silas Marner by George Eliot;
    1872 Middlemarch by George Eliot; 1877 Black Beauty by Anna Sewell;
    1880 The Brothers Karamazov by Fyodor Dostoevsky; 1881 The Portrait of a Lady by Henry James;
    1883 Treasure Island by Robert Louis Stevenson; 1885 Germinal by Émile Zola;
    1889 Three Men in a Boat by Jerome K. Jerome; 1891 Tess of the d'Urbervilles by Thomas Hardy;
    1894 The Jungle Book by Rudyard Kipling; 1895 The Time Machine by H. G. Wells;
    1900 Lord Jim by Joseph Conrad; 1901 Buddenbrooks by Thomas Mann;
    1902 The Hound of the Baskervilles by Arthur Conan Doyle;
    1903 The Call of the Wild by Jack London; 1908 The Wind in the Willows by Kenneth Grahame;
    1910 Howards End by E. M. Forster; 1913 Sons and Lovers by D. H. Lawrence;
    1918 My Ántonia by Willa Cather; 1920 The Age of Innocence by Edith Wharton;
    1922 Ulysses by James Joyce; 1927 To the Lighthouse by Virginia Woolf;
    1929 The Sound and the Fury by William Faulkner; 1932 Brave New World by Aldous Huxley;
    1936 Gone with the Wind by Margaret Mitchell; 1939 The Grapes of Wrath by John Steinbeck;
    1947 The Plague by Albert Camus; 1951 The Catcher in the Rye by J. D. Salinger;
    1953 Fahrenheit 451 by Ray Bradbury; 1954 Lord of the Flies by William Golding;
    1955 Lolita by Vladimir Nabokov; 1957 On the Road by Jack Kerouac;
    1958 Things Fall Apart by Chinua Achebe; 1961 Catch-22 by Joseph Heller;
    1962 A Clockwork Orange by Anthony Burgess; 1963 The Bell Jar by Sylvia Plath;
    1965 Dune by Frank Herbert; 1969 Slaughterhouse-Five by Kurt Vonnegut;
    1972 Watership Down by Richard Adams; 1973 Gravity's Rainbow by Thomas Pynchon;
    1980 The Name of the Rose by Umberto Eco; 1981 Midnight's Children by Salman Rushdie;
    1982 The Color Purple by Alice Walker; 1984 Neuromancer by William Gibson;
    1985 The Handmaid's Tale by Margaret Atwood; 1987 Beloved by Toni Morrison;
    1989 The Remains of the Day by Kazuo Ishiguro; 1992 The English Patient by Michael Ondaatje;
    1997 The God of Small Things by Arundhati Roy; 2000 White Teeth by Zadie Smith;
    2001 Life of Pi by Yann Martel; 2003 The Kite Runner by Khaled Hosseini;
    2009 Wolf Hall by Hilary Mantel""")
BOOKS = FAMILIAR_BOOKS + OTHER_BOOKS

_OTHER_AUTHOR_NAMES = {
    "Fyodor Dostoevsky": ("Fyodor Dostoyevsky", "Dostoyevsky"),
    "Walter Scott": ("Sir Walter Scott",),
    "Arthur Conan Doyle": ("Sir Arthur Conan Doyle", "Conan Doyle"),
    "Frances Burney": ("Fanny Burney",),
    "Mark Twain": ("Samuel Clemens",),
    "George Eliot": ("Mary Ann Evans",),
    "Mary Shelley": ("Mary Wollstonecraft Shelley",),
}


def author_aliases(author: str) -> tuple[str, ...]:
    """The surname alone, and other names in use."""
    names = (author.split()[-1], *_OTHER_AUTHOR_NAMES.get(author, ()))
    return tuple(name for name in names if name != author)


# Each completes "the number of ...".
FAMILIAR_COUNTS = _numbered("""
    7 days in a week; 12 months in a year; 24 hours in a day; 60 minutes in an hour;
    60 seconds in a minute; 8 legs on a spider; 6 legs on an insect; 4 legs on a dog;
    3 sides of a triangle; 4 sides of a square; 6 sides of a hexagon; 5 sides of a pentagon;
    8 sides of an octagon; 6 faces of a cube; 3 wheels on a tricycle; 8 arms on an octopus;
    8 planets in the Solar System; 26 letters in the English alphabet; 50 states in the USA;
    100 years in a century; 10 years in a decade; 12 eggs in a dozen; 5 rings on the Olympic flag;
    100 cents in a US dollar; 12 inches in a foot; 4 suits in a standard pack of cards""")
OTHER_COUNTS = _numbered("""
    88 keys on a standard piano; 64 squares on a chessboard; 32 pieces at the start of a chess game;
    24 letters in the modern Greek alphabet; 13 stripes on the US flag; 12 stars on the EU flag;
    46 chromosomes in a typical human body cell; 14 lines in a Petrarchan sonnet;
    20 faces of an icosahedron; 12 edges of a cube; 36 inches in a yard; 14 pounds in a stone;
    16 ounces in an avoirdupois pound; 15 starting players in a rugby union team;
    11 players in a cricket team; 10 events in a decathlon; 9 Muses named by Hesiod;
    6 wives of Henry VIII; 10 provinces of Canada; 16 states of Germany; 26 cantons of Switzerland;
    47 prefectures of Japan; 20 regions of Italy; 28 tiles in a double-six domino set;
    81 cells in a standard sudoku; 78 cards in a standard tarot pack; 114 surahs in the Quran;
    154 sonnets in Shakespeare's 1609 collection; 24 books in Homer's Iliad;
    100 cantos in Dante's Divine Comedy; 15 red balls in standard snooker;
    24 points on a backgammon board""")


def _groups(groups: dict[str, str]) -> dict[str, tuple[str, ...]]:
    return {label: _entries(members) for label, members in groups.items()}


# Within each of these tables, nothing belongs to two groups.
HISTORICAL_FIGURES = _groups(
    {
        "a US president": "Abraham Lincoln; George Washington; Thomas Jefferson; Ronald Reagan",
        "a Roman emperor": "Augustus; Nero; Hadrian; Caligula; Trajan; Constantine the Great",
        "an Egyptian pharaoh": "Tutankhamun; Ramesses II; Akhenaten; Khufu; Hatshepsut",
        "a British prime minister": "Winston Churchill; Margaret Thatcher; Tony Blair",
        "an explorer": "Christopher Columbus; Marco Polo; Vasco da Gama; James Cook",
        "a Greek philosopher": "Plato; Socrates; Aristotle; Epicurus",
    }
)
NATURAL_KINDS = _groups(
    {
        "a planet": "Mars; Venus; Jupiter; Saturn; Neptune; Uranus",
        "a metal": "iron; copper; gold; silver; zinc; nickel",
        "a gas at room temperature": "oxygen; helium; nitrogen; hydrogen; methane; neon",
        "a mammal": "horse; elephant; tiger; rabbit; dolphin; cow",
        "an insect": "ant; bee; beetle; butterfly; mosquito; wasp",
        "an organ of the body": "heart; liver; kidney; lung; brain; stomach",
    }
)
CULTURAL_KINDS = _groups(
    {
        "a famous composer": "Mozart; Beethoven; Bach; Chopin; Vivaldi; Tchaikovsky",
        "a famous painter": "Picasso; Rembrandt; Monet; Van Gogh; Matisse; Vermeer",
        "a Greek deity": "Zeus; Athena; Poseidon; Hera; Aphrodite; Hermes",
        "a dance": "tango; waltz; samba; foxtrot; polka; rumba",
        "a religion": "Buddhism; Islam; Hinduism; Christianity; Judaism; Sikhism",
        "a play by Shakespeare": "Hamlet; Macbeth; Othello; King Lear; The Tempest",
    }
)
EVERYDAY_KINDS = _groups(
    {
        "a sport": "tennis; football; basketball; golf; hockey; rugby",
        "a currency": "euro; dollar; yen; rupee; peso; dinar",
        "a spoken language": "Spanish; Arabic; Hindi; Swahili; Japanese; Italian",
        "a board game": "Monopoly; Scrabble; backgammon; Ludo",
        "a cheese": "cheddar; mozzarella; brie; feta; parmesan; ricotta",
        "a gemstone": "ruby; emerald; sapphire; diamond; opal; topaz",
    }
)
