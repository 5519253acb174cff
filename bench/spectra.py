"""For StreamBench: `make FILE` writes 4 GiB of complex noise, and `check INPUT OUTPUT` compares samples with NumPy."""

import sys

import numpy as np

ITEMS = 4096

if sys.argv[1] == "make":
    signal = np.lib.format.open_memmap(sys.argv[2], "w+", np.complex128, (ITEMS, 256, 256))
    random = np.random.default_rng(1)
    for item in signal:
        item.view(np.float64)[:] = random.random((256, 512)) - 0.5
    signal.flush()
else:
    signal, spectrum = (np.load(name, mmap_mode="r") for name in sys.argv[2:])
    assert spectrum.shape == signal.shape and spectrum.dtype == signal.dtype
    error = 0
    for item in [0, ITEMS - 1, *np.random.default_rng(2).choice(ITEMS, 200)]:
        expected = np.fft.fft2(signal[item])
        error = max(error, np.abs(spectrum[item] - expected).max() / np.abs(expected).max())
    print(f"202 items differ from numpy.fft.fft2 by at most {error:.1e} of their largest value")
    assert error < 1e-13
