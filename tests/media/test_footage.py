import numpy as np
import pytest

from famgui.media.versions.footage import SOUND_RATE, _same_sound

SECONDS = 6


def noise(seed):
    return np.random.default_rng(seed).standard_normal(SECONDS * SOUND_RATE).astype(np.float32) / 10


@pytest.mark.parametrize("delay", [0, 70, 300])
def test_sound_that_is_delayed_quieter_and_a_little_noisy_is_the_same(delay):
    copy = np.pad(noise(0) / 2 + noise(1) / 20, (delay, 0))
    assert _same_sound(noise(0), copy)
    assert _same_sound(copy, noise(0))


@pytest.mark.parametrize(
    ("kept", "added"), [(0, 1), (1, 1), (0, 0)], ids=["dubbed", "voice-over", "silenced"]
)
def test_a_last_second_with_other_sound_makes_another_video(kept, added):
    other = noise(0)
    other[-SOUND_RATE:] = (kept * other + added * noise(1))[-SOUND_RATE:]
    assert not _same_sound(noise(0), other)
