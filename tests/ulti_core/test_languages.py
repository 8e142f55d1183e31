"""The engine says everything in English and in Hungarian."""

import json
import re
from string import Formatter

from tests.helpers import ROOT, sweep
from tests.ulti_core.sheets import read
from ulti_core.records.sheets import COLUMN_ROLES, ROW_ROLES, role_name
from ulti_core.text.languages import Catalogue, from_store, in_language, sentence, tell, to_store

ENGLISH, HUNGARIAN = map(Catalogue("ulti_core").texts, ("en", "hu"))


def test_both_languages_have_the_same_keys_and_placeholders():
    def placeholders(texts):
        return {key: {name for _, name, _, _ in Formatter().parse(text) if name} for key, text in texts.items()}

    assert placeholders(ENGLISH) == placeholders(HUNGARIAN)


def test_every_key_that_the_readers_use_has_its_text():
    sources = [
        path for folder in ("records", "rules", "text", "game") for path in (ROOT / "ulti_core" / folder).rglob("*.py")
    ]
    tables = "|".join({key.partition(".")[0] for key in ENGLISH})
    lines = (line for path in sources for line in path.read_text(encoding="utf-8").splitlines() if "tell(" in line)
    used = {key for line in lines for key in re.findall(rf'"((?:{tables})\.\w+)"', line)}
    assert len(used) > 100
    assert used <= ENGLISH.keys()
    assert all(in_language(role_name(role), "hu") for role in (*COLUMN_ROLES, *ROW_ROLES))


def test_a_wrong_card_is_named_as_hungarians_say_it(tmp_path):
    record = sweep(players=["Anna", "Béla", "Cili"], play="LA H9")
    assert in_language(read(tmp_path / "log", json.dumps(record)).verdicts[0].message, "hu") == (
        "log, 1. sor: 1. ütés: Béla lapja piros kilences, pedig színre színt kell tennie. "
        "Ezeket tehette volna: zöld tízes, zöld király, zöld kilences, zöld nyolcas."
    )


def test_a_mismatch_its_hint_and_its_note_are_hungarian_throughout(tmp_path):
    found = read(tmp_path / "s.csv", "declarer,contract,kontra,failed,silent,A,B,C\nA,negyasz,,,,12,-6,-6\n")
    assert (
        "négy ász megvan +8). A bajnokságba a szabályok szerinti pontok számítanak. Helyes lenne, ha "
        in in_language(found.verdicts[0].message, "hu")
    )
    assert in_language(found.notes[0], "hu").startswith("s.csv: 1 rossz elszámolásból 1 rendben lenne, ha ")


def test_a_stored_message_is_its_key_and_values_and_outlives_its_key():
    english, wording = to_store(sentence("a.csv", tell("words.more", count=3)))
    assert (english, "ulti_core:words.more" in wording, "még" in wording) == ("a.csv: and 3 more.", True, False)
    assert in_language(from_store(english, wording), "hu") == "a.csv: és még 3."
    assert in_language(from_store(english, wording.replace("words.more", "words.gone")), "hu") == english
    assert in_language(from_store(english, "[a].csv: és még 3."), "hu") == "[a].csv: és még 3."
