// Model-written. Exercises requirements, concerns, satisfaction and each kind of case.
package Harbour {
    part def Boat;
    concern def Safety;
    constraint afloat;
    requirement def Seaworthy {
        doc /* The boat keeps the water out. */
        subject boat : Boat;
        actor skipper;
        stakeholder owner;
        assume constraint calm;
        require afloat;
        frame concern safety : Safety;
        requirement caulked;
    }
    requirement seaworthy : Seaworthy;
    requirement swift {
        doc /* The boat is home by dark. */
        subject boat : Boat;
        actor rower;
        stakeholder cook;
        assume constraint breeze;
        require constraint punctual;
        frame concern hunger;
    }
    part skiff : Boat;
    part quay {
        assert satisfy seaworthy by skiff;
        assert not satisfy swift by skiff;
    }
    case def Survey { subject boat : Boat; actor surveyor; objective sound; case hull; }
    case survey : Survey { subject boat; actor surveyor; objective thorough; }
    analysis def Draught { subject boat : Boat; analysis laden; 2 }
    analysis beam { subject boat : Boat; 3 }
    verification def Trial { subject boat : Boat; objective { verify seaworthy; } verification inshore; }
    verification race { subject boat : Boat; objective { verify swift; } }
    use case moor;
    use case def Voyage { subject boat : Boat; use case sail; include moor; }
    use case outing { subject boat : Boat; include use case picnic; }
}
