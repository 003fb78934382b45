// Model-written. Exercises the time triggers, whose rules need the Quantities and Units library.
package Tides {
    action def Ferry {
        attribute slack : ISQBase::DurationValue;
        attribute highWater : Time::TimeInstantValue;
        action linger accept after slack;
        action castOff accept at highWater;
    }
}
