package dev.ridge.placement;

import dev.ridge.fleet.Device;

/** The items of a split job that one device is meant to take. */
public record Share(Device device, long items, double waitSeconds, double runSeconds) {
    public double finishSeconds() {
        return waitSeconds + runSeconds;
    }
}
