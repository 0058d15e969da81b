import pickle

import numpy as np
import pytest
from polycirc import PolycircDetector
from sklearn.base import clone


def taps(seed, count):
    """A recording at 100 Hz, and a point for each of its taps."""
    random = np.random.default_rng(seed)
    starts = 100 + np.cumsum(random.integers(30, 200, count))
    samples = random.normal(0, 1, starts[-1] + 200)
    for start in starts:
        samples[start : start + 8] += random.uniform(15, 40) * np.cos(2 * np.arange(8))
    return samples, [(start / 100, start / 100, "tap") for start in starts]


@pytest.fixture(scope="module")
def detector():
    samples, marks = taps(1, 150)
    return PolycircDetector(rate=100, false_alarms="100/h", epochs=40).fit([samples], [marks])


def test_it_reports_each_event_once_and_agrees_with_its_figures(detector, tmp_path):
    samples, marks = taps(2, 50)
    (events,) = detector.predict([samples])
    figures = detector.evaluate([samples], [marks])
    assert figures["found"] >= 49 and figures["false_alarms"] <= 1
    assert len(events) == figures["found"] + figures["false_alarms"]
    assert {event.label for event in events} == {"tap"}
    assert detector.validation_["events"] == 150
    detector.save(tmp_path / "m.pcirc")
    assert PolycircDetector.load(tmp_path / "m.pcirc").predict([samples]) == [events]

    stricter = pickle.loads(pickle.dumps(detector))
    stricter.threshold_ = min(event.score for event in events) + 1
    assert len(stricter.predict([samples])[0]) < len(events)


def test_bad_input_is_named(detector):
    samples, _ = taps(3, 5)
    with pytest.raises(ValueError, match="give \\[X\\]"):
        detector.predict(samples)
    with pytest.raises(ValueError, match="y\\[0\\] has an event from 900"):
        detector.evaluate([samples], [[(900, 901, "tap")]])
    with pytest.raises(ValueError, match="has no background"):
        clone(detector).fit([samples] * 4, ["tap"] * 4)
