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
    OFFLINE,
    /** It has been drained, and its last job still runs. */
    DRAINING,
    DRAINED,
    /** It has had a fault, and waits for a passed self-test or an admin's word. */
    QUARANTINED,
    /** Its node's driver does not work. */
    BROKEN,
    /** A process that a job left behind still holds it. */
    OCCUPIED,
    /** Kubernetes has given it to a pod that is not Ridge's. */
    CLAIMED,
    /** Its node has unlike cards, and only the device plugin to hand them out. */
    MIXED,
    /** Kubernetes cannot send a pod to it, for some other reason. */
    UNSCHEDULABLE,
    /** MIG has cut it up, and its instances take the work. */
    PARTITIONED,
    /** It is known only from a file. */
    IMPORTED,
    RETIRED;

    /** Whether it takes work now, or will in a moment. */
    public boolean inService() {
        return this == READY || this == CALIBRATING || this == CONNECTING;
    }

    /** Whether a job may wait for it. */
    public boolean mayServe() {
        return this != PARTITIONED && this != IMPORTED && this != RETIRED;
    }
}
