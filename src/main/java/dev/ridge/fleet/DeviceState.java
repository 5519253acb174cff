package dev.ridge.fleet;

/** Whether a device takes work. */
public enum DeviceState {
    /** Its worker is starting up, and measures the device first if it is new. */
    CALIBRATING,
    /** The server has just started, and the node has yet to call in. */
    CONNECTING,
    /** It can take work, or is running some. */
    READY,
    /** Its node is silent, or no longer sees it. */
    OFFLINE
}
