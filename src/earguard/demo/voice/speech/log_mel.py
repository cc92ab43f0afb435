"""Whisper's input: 30 seconds of 16 kHz sound as a log-mel spectrogram."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

SAMPLE_RATE = 16_000
WINDOW_SAMPLES = 30 * SAMPLE_RATE
_FFT_SIZE, _HOP, _BANDS = 400, 160, 80
# Slaney's mel scale is linear up to 1 kHz, which is 15 mels, and logarithmic above.
_KNEE_HZ, _KNEE_MEL, _LOG_STEP = 1000, 15, np.log(6.4) / 27


def _mel_filters() -> NDArray[np.float64]:
    top = _KNEE_MEL + np.log(SAMPLE_RATE / 2 / _KNEE_HZ) / _LOG_STEP
    mels = np.linspace(0, top, _BANDS + 2)
    edges = _KNEE_HZ * np.where(mels < _KNEE_MEL, mels / _KNEE_MEL, np.exp((mels - _KNEE_MEL) * _LOG_STEP))
    bins = np.fft.rfftfreq(_FFT_SIZE, 1 / SAMPLE_RATE)
    corners = sliding_window_view(edges, 3)
    return np.array([np.interp(bins, three, (0, 2 / (three[2] - three[0]), 0)) for three in corners])


_FILTERS = _mel_filters()
_HANN = np.hanning(_FFT_SIZE + 1)[:-1]


def log_mel(samples: NDArray[np.int16], length: int = WINDOW_SAMPLES) -> NDArray[np.float32]:
    """The sound is padded with silence to `length` samples."""
    sound = np.pad(samples / 32768, (0, length - len(samples)))
    frames = sliding_window_view(np.pad(sound, _FFT_SIZE // 2, "reflect"), _FFT_SIZE)[:-1:_HOP]
    power = np.abs(np.fft.rfft(frames * _HANN)) ** 2
    levels = np.log10(np.maximum(_FILTERS @ power.T, 1e-10))
    return np.asarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)
