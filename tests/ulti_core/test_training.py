import numpy as np
import pytest

from ulti_core.bots.network import model
from ulti_core.bots.network.declaring import Network, place_among
from ulti_core.bots.network.layout import ROWS, Cards
from ulti_core.errors import UltiError
from ulti_core.kernel.jit import entry
from ulti_core.training import rounds


def test_a_fit_learns_and_repeats_exactly():
    course = rounds.Course(90, seed=1, rounds=1, steps=3, deals=1500, sparring_deals=500)
    first, second = next(rounds.fit(course)), next(rounds.fit(course))
    assert first.gain > first.margin
    assert (first.weights == second.weights).all()


def test_the_networks_rows_follow_each_other_without_overlap():
    end = 0
    for network in Network.__subclasses__():
        first, length, *copies = network.copies
        own = sorted(getattr(network, name) for name in Network.declared[network.__name__] if name != "copies")
        assert [each[0] for each in own] + [length] == [0, *np.cumsum([np.prod(each[2:]) for each in own])]
        assert first == end
        end += length * np.prod(copies)
    assert end == ROWS


@entry
def row_for_trumps(own, unseen):
    return place_among(Cards.trumps, (own, unseen))


def test_a_value_that_is_out_of_range_stays_within_its_feature():
    first = Cards.trumps[0]
    assert [row_for_trumps(*each) - first for each in [(0, 0), (1, 2), (6, 6), (32, 32), (-1, 7)]] == [0, 9, 48, 48, 6]


def test_weights_of_another_layout_are_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(model, "LAYOUT", "another")
        model.save(np.zeros((ROWS, 64), np.float32), tmp_path / "club-90.npz")
    with pytest.raises(UltiError, match="other features"):
        model.load(tmp_path / "club-90.npz")
