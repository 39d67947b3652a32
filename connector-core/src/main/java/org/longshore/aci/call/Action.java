package org.longshore.aci.call;

/** Something that a caller can ask for, and that answers at once. */
public interface Action {
    ActionSpec spec();

    /** What this call runs, for an action that stands for several. */
    default ActionSpec specFor(Call call) {
        return spec();
    }

    /** The role that this call takes, for an action that both reads and changes. */
    default ActionSpec.Role roleFor(Call call) {
        return spec().role();
    }

    Reply run(Call call);
}
