// Model-written. Exercises states, their entry, do and exit actions, and transitions.
package Lighthouse {
    attribute def Dusk;
    state def Lamp {
        attribute fuelled : ScalarValues::Boolean [1];
        entry action polish;
        do action watch;
        exit action cover;
        state dark;
        state lit {
            entry action strike;
            do action turn;
            exit action snuff;
            state bright;
            state dim;
            transition fade first bright accept when fuelled then dim;
        }
        transition kindle first dark accept dusk : Dusk if fuelled do action trim then lit;
    }
    state def Signals parallel { state horn; state flag; }
    state weather parallel { state wind; state fog; }
    state lamp : Lamp;
    part tower { exhibit lamp; }
}
