"""Live figures worked by a script: scripted moves, scenes and recordings."""

import numpy as np
import pytest
from figures import drag, send

from svmlab import SVC, datasets, explore
from svmlab.explore.live import recording, scenes, scripted_moves

pytestmark = pytest.mark.filterwarnings("error")
X, y = datasets.seven_points()


def test_scripted_moves_do_what_a_reader_does():
    by_hand = explore.soft_margin(X, y)
    by_hand.controls["C"].value = 0.1
    drag(by_hand, X[4], [2.6, 0.6])
    scripted = explore.soft_margin(X, y)
    scripted_moves.picture_after(scripted, [("C", 0.1), (4, [2.6, 0.6])], density=1)
    assert scripted.readout == by_hand.readout
    assert scripted.model.C == 0.1


def test_a_scripted_move_is_solved_before_it_is_shown():
    figure = explore.classifier(X, y, kernel="linear", C=np.inf)
    figure.move_handle(4, np.array([3.0, 3.0]))
    figure._repr_mimebundle_()
    assert figure._canvas.poster["readout"].startswith("margin Δ = 0.671")
    figure.move_handle(4, X[4])
    send(figure, rest=True)
    assert figure.readout.startswith("margin Δ = 1.12")


def test_a_move_sets_a_menu_to_none():
    figure = explore.model(SVC(class_weight="balanced"), X, y, class_weight=["balanced", None])
    scripted_moves.make(figure, "class_weight", None)
    figure.render_frame(resting=False)
    assert figure.model.class_weight is None


def test_a_scene_is_every_combination_of_its_choices():
    scene = [("r", [None, 2]), (0, {"grid": [2, 1], "box": [0, 1, 3, 1]})]
    assert scenes.moves_to_each_frame(explore.saddle(), [scene]) == [
        [],
        [(0, [0, 1])],
        [(0, [3, 1])],
        [("r", 2)],
        [("r", 2), (0, [0, 1])],
        [("r", 2), (0, [3, 1])],
    ]


def test_each_recorded_frame_starts_from_the_first_state():
    scene = [("clicks", {"on": ["Step", 3], "times": 2})]
    recorded = recording.record(explore.smo_steps(X, y), [scene])
    assert recorded["buttons"] == ["Step"]
    assert len(recorded["frames"]) == 7
    for frame in recorded["frames"]:
        fresh = explore.smo_steps(X, y)
        for what, to in frame["moves"]:
            scripted_moves.make(fresh, what, to)
        assert fresh.render_frame(resting=False).text == frame["readout"]


def test_a_recording_holds_a_frames_numbers_to_an_eighth_of_a_pixel():
    figure = explore.forces(X, y)
    numbers = np.frombuffer(figure.render_frame(resting=True).numbers, "<f4")
    recorded = recording.record(figure, scenes=[])
    steps = np.array(recorded["frames"][0]["changes"])
    for start in 0, 1:
        steps[start::2] = steps[start::2].cumsum()
    assert np.abs(steps / recorded["steps"] - numbers).max() <= 1 / 16
