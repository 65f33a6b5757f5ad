"""The shared canvas, through the two general explorers."""

import base64
import io

import numpy as np
import pytest
from figures import drag, drawn, send, slide, spot, tap, type_key
from helpers import HARD, f
from matplotlib import pyplot
from numpy.testing import assert_allclose
from PIL import Image
from sklearn.base import clone

from svmlab import datasets, explore, kernels

pytestmark = pytest.mark.filterwarnings("error")
X, y = datasets.seven_points()


@pytest.fixture
def figure():
    return explore.classifier(X, y, kernel="linear", C=HARD)


def test_only_a_point_at_the_margin_moves_it(figure):
    drag(figure, X[5], [4, 5])
    assert_allclose(figure.X[5], [4, 5])
    assert_allclose(figure.model.coef_, [[0.4, 0.8]])
    drag(figure, X[4], [3, 3])
    assert_allclose(figure.model.margin_, 3 / np.sqrt(20))
    assert figure.readout == "margin Δ = 0.671     3 support vectors (0 bound)     gap < 1e-10"
    assert_allclose(drawn(figure._ax, "free"), [[0, 3], [6, 0], [3, 3]])
    assert X[4].tolist() == [3, 4]
    assert pyplot.get_fignums() == []


def test_an_impossible_margin_is_explained_and_recovers(figure):
    send(figure, ("down", spot(figure, X[4])), ("move", spot(figure, [2, 0.5])))
    assert figure.model is None
    assert "No hard margin" in figure.message
    assert any(np.allclose(point, [2, 0.5]) for point in drawn(figure._ax, "wrong"))
    send(figure, ("move", spot(figure, X[4])))
    assert figure.message == ""
    assert_allclose(figure.model.coef_, [[0.4, 0.8]])


def test_tools_undo_and_reset(figure):
    for tool, point in ("add ▲", [5, 1]), ("relabel", X[0]), ("remove", X[2]):
        figure.controls["tool"].value = tool
        tap(figure, point)
    assert figure.y.tolist() == [1, -1, -1, 1, 1, 1, -1]
    figure.controls["hard"].value = False
    figure.controls["C"].value = 0.1
    figure.reset()
    assert (len(figure.y), figure.model.C, figure.controls["hard"].value) == (7, HARD, True)
    history = []
    for _ in range(7):
        figure.undo()
        history.append((figure.model.C, len(figure.y), figure.y.sum()))
    assert history[:3] == [(0.1, 7, 1), (10, 7, 1), (HARD, 7, 1)]
    assert history[3:] == [(HARD, 8, 0), (HARD, 8, -2), (HARD, 7, -1), (HARD, 7, -1)]


def test_two_presses_at_one_place_are_two_undos(figure):
    figure.controls["tool"].value = "add ●"
    for press in lambda: tap(figure, [5, 5]), lambda: type_key(figure, 5, "Enter"):
        n_before = len(figure.y)
        press()
        press()
        figure.undo()
        assert len(figure.y) == n_before + 1


def test_removing_every_point(figure):
    figure.controls["tool"].value = "remove"
    messages = []
    for point in X:
        tap(figure, point)
        messages.append(figure.message)
    assert "only one class" in messages[3]
    assert "no points" in messages[-1]
    figure.reset()
    assert figure.model.margin_ == pytest.approx(np.sqrt(5) / 2)


def test_a_point_cannot_be_dragged_out_of_reach(figure):
    drag(figure, X[5], [500, 500])
    drag(figure, figure.X[5], X[5])
    assert_allclose(figure.X, X)


@pytest.mark.parametrize(
    "make",
    [
        lambda: explore.classifier(*datasets.moons(noise=0.5), C=10),
        lambda: explore.regressor(*datasets.wave(), kernel=kernels.RBF(2) + kernels.Linear()),
    ],
)
def test_every_frame_is_the_true_optimum(make):
    figure = make()
    rng = np.random.default_rng(0)
    settings = [("C", 0.05), ("kernel", "poly"), ("degree", 2), ("kernel", "rbf"), ("gamma", 1.0)]
    for name, value in [*settings, ("C", 300), ("kernel", "linear")]:
        figure.controls[name].value = value
        assert figure.model.get_params()[name] == value
        P = figure._state.P
        drag(figure, P[rng.integers(len(P))], rng.uniform(P.min(axis=0), P.max(axis=0)))
        fresh = clone(figure.model).fit(figure.X, figure.y)
        assert_allclose(f(figure.model, figure.X), f(fresh, figure.X), atol=1e-8)
        assert figure.model.certificate_.gap < 1e-10


def test_widening_the_tube_on_real_data():
    power, mpg = datasets.cars()
    figure = explore.regressor(power[::4], mpg[::4], C=30, epsilon=2, gamma=2e-4)
    counts = [len(figure.model.support_)]
    for epsilon in 4, figure.controls["epsilon"].max:
        figure.controls["epsilon"].value = epsilon
        counts.append(len(figure.model.support_))
    assert counts[0] > 1.5 * counts[1] > counts[2] == 0
    assert (figure.X.columns.tolist(), figure.y.name) == (["horsepower"], "mpg")
    assert figure.model.predict(figure.X).shape == (98,)


def test_labels_come_back_as_given():
    figure = explore.classifier(*datasets.penguins(), kernel="linear")
    figure.controls["tool"].value = "add ●"
    tap(figure, [55, 12])
    assert figure.y.iloc[-1] == "Gentoo" == figure.model.predict(figure.X)[-1]


def test_a_held_slider_moves_the_model_but_is_not_moved_back(figure):
    figure.controls["hard"].value = False
    for at in 0, -1:
        slide(figure, 0, at)
    assert (figure.model.C, figure.controls["C"].value) == (0.1, 10)
    figure.controls["C"].value = 0.1  # It is let go.
    figure.undo()
    assert (figure.model.C, figure.controls["C"].value) == (10, 10)


def test_each_request_gets_one_reply(figure):
    assert tap(figure, [-2, 6]) == [({"view": 1}, ())]
    ((moving, (_,)),) = drag(figure, X[4], [3, 3])
    ((resting, (_,)),) = send(figure, rest=True)
    ((_, (_, backdrop)),) = send(figure, rest=True, density=2)
    assert moving["shapes"][-1]["text"] == figure.readout
    assert_allclose(resting["handles"][4], spot(figure, [3, 3]), atol=1e-4)
    assert Image.open(io.BytesIO(backdrop)).size == (1600, 880)


def test_a_frame_puts_the_marks_where_the_model_has_them(figure):
    ((header, (numbers,)),) = drag(figure, X[4], [3, 3])
    *_, rings = (shape for shape in header["shapes"] if shape["kind"] == "markers")
    spots = np.frombuffer(numbers, "<f4")[slice(*rings["spots"])].reshape(-1, 2) / [800, 440]
    assert_allclose(spots, [spot(figure, point) for point in ([0, 3], [6, 0], [3, 3])], atol=1e-6)


def test_frames_leave_no_artists_or_pixels_behind(figure):
    def state():
        return send(figure, rest=True, density=1), len(figure._camera.figure.findobj())

    drag(figure, X[4], [2, 0.5])
    figure.undo()
    before = state()
    drag(figure, X[4], [2, 0.5])
    send(figure, rest=True, density=2)
    figure._repr_mimebundle_()
    figure.undo()
    assert state() == before


@pytest.mark.parametrize("note", ["", "A note."])
def test_the_hint_covers_nothing(figure, note):
    figure._camera.note = note
    plain = np.asarray(figure._camera.still(2))
    hinted = np.asarray(figure._camera.still_with_hint("A hint"))
    assert np.array_equal(hinted[: len(plain)], plain)
    assert hinted[len(plain) :].min() < 100  # There is ink below the picture.


def test_the_still_picture_and_closing(figure):
    data, metadata = figure._repr_mimebundle_()
    assert Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).size == (1600, 932)
    assert data["text/plain"] == metadata["image/png"]["alt"] == repr(figure)
    assert metadata["svmlab_live"] is True
    figure.close()
    assert "closed" in figure._repr_mimebundle_()["text/plain"]
    assert_allclose(figure.model.coef_, [[0.4, 0.8]])


def test_a_closed_figure_says_so_and_keeps_its_numbers(figure):
    figure.close()
    with pytest.raises(RuntimeError, match="figure is closed"):
        figure.controls["kernel"].value = "rbf"
    for action in figure.problem, figure.reset:
        with pytest.raises(RuntimeError, match="figure is closed"):
            action()
    assert_allclose(figure.model.coef_, [[0.4, 0.8]])


def test_a_first_request_that_is_interrupted_still_gets_its_reply(figure, monkeypatch):
    def interrupted():
        raise KeyboardInterrupt

    figure.controls["hard"].value = False
    replies = []
    monkeypatch.setattr(figure, "_draw", interrupted)
    monkeypatch.setattr(figure._canvas, "send", replies.append)
    with pytest.raises(KeyboardInterrupt):
        figure._canvas._handle_custom_msg({"view": 1, "events": [], "rest": True}, [])
    assert replies == [{"view": 1}]


def test_bad_arguments_raise_but_an_impossible_start_does_not():
    with pytest.raises(ValueError, match="C must be"):
        explore.classifier(X, y, C=-1)
    with pytest.raises(ValueError, match="shows 1 feature, but X has 2"):
        explore.regressor(X, y)
    assert "No hard tube" in explore.regressor(*datasets.wave(), kernel="linear", C=HARD).message
    assert "semidefinite" in explore.classifier(X, y, kernel="sigmoid").message


def test_the_readout_counts_bound_points_under_class_weights():
    overlapping = datasets.seven_overlapping()
    figure = explore.classifier(*overlapping, kernel="linear", C=2, class_weight={-1: 0.5, 1: 0.5})
    assert "4 support vectors (2 bound)" in figure.readout
