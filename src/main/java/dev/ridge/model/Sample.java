package dev.ridge.model;

import dev.ridge.workload.Fft;

/** A timed FFT job or calibration run. */
public record FftSample(Fft fft, Timing timing) {}
