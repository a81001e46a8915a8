import pytest

from whythread.detectors import names


def found(name, text):
    forms = {form for key in names.parts_of(name) for form in names.forms_of(key)}
    return [text[start:end] for start, end in names.find(text, lambda *form: form in forms)]


@pytest.mark.parametrize(
    ("name", "forms"),
    [
        ("Ира", "Ира Иры Ире Иру Ирой ирою Ирин Ир"),
        ("Ольга", "Ольги Ользі Ольгою Ольго"),
        ("Андрей", "Андрея Андрею Андреем Андрее"),
        ("Пётр", "Петр Петра Петром"),
        ("Павел", "Павла Павлу Павлом"),
        ("Лев", "Льва Льву"),
        ("Петро", "Петра Петрові Петром"),
        ("Наталія", "Наталії Наталію Наталією"),
        ("Иванова", "Ивановой Иванову"),
        ("Толстой", "Толстого Толстому Толстым"),
        ("Agnieszka", "Agnieszki Agnieszce Agnieszkę Agnieszką"),
        ("Kasia", "Kasi Kasię Kasiu"),
        ("Tomek", "Tomka Tomkowi Tomkiem"),
        ("Paweł", "Pawła Pawle"),
        ("Piotr", "Piotra Piotrze"),
        ("Kowalski", "Kowalskiego Kowalskiemu"),
    ],
)
def test_a_name_is_found_in_each_of_its_cases(name, forms):
    assert [found(name, f"({form})") for form in forms.split()] == [[form] for form in forms.split()]


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("Ира", "Ирак и Иран далеко, спроси у иры", ["иры"]),
        ("Маша", "Машина сломалась, скажи Маше", ["Маше"]),
        ("Коля", "коли прийде Коля?", ["Коля"]),
        ("Вера", "вера в успех есть у Веры", ["Веры"]),
        ("Ira", "ira's plan is admirable, mail ira@example.org", ["ira", "ira"]),
        ("Mara", "Mary and Mara are here", ["Mara"]),
        ("Ira Petrenko (design)", "the design is by Petrenko, that is Ira", ["Petrenko", "Ira"]),
        ("Petrenko, Ira", "Ira said so", ["Ira"]),
        ("Ira Petrenko, design", "the design is Ira's", ["Ira"]),
        ("@ira_p", "ping @ira_p or ira p., not p", ["ira_p", "ira p"]),
        ("王伟", "我问了王伟的意见", ["王伟"]),
    ],
)
def test_what_only_looks_like_the_name_is_left(name, text, wanted):
    assert found(name, text) == wanted


@pytest.mark.parametrize(
    ("name", "text", "is_the_person"),
    [
        ("Will", "Will said it would scale.", True),
        ("Will", "I spoke to Will about it", True),
        ("Will", "Will, can you look?", True),
        ("Will", "Will and Tom are out?", True),
        ("Will", "that was will's idea", True),
        ("Will", "ask will about it", True),
        ("Will", "@will please look", True),
        ("Will", "It will scale, and we will see.", False),
        ("Will", "Will you check?", False),
        ("Will", "Fine. Will Postgres cope with that?", False),
        ("Will", "Will do.", False),
        ("Will", "thanks will do", False),
        ("Will", "the will is in the drawer", False),
        ("May", "May thinks so too.", True),
        ("May", "It was approved by May yesterday", True),
        ("May", "We launch in May.", False),
        ("May", "due 5 May, or May 12", False),
        ("May", "May I ask? It may rain.", False),
        ("Mark", "Mark the ticket as done", False),
    ],
)
def test_a_name_that_is_also_a_word_is_told_by_its_neighbours(name, text, is_the_person):
    assert bool(found(name, text)) == is_the_person
