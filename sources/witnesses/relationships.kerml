// Model-written. Exercises KerML's plain types, conjugation, constants and standalone relationships.
package Pond {
    type Spring specializes Base::Anything { out feature water; }
    type Sink conjugates Spring;
    struct Basin { const feature depth; }
    classifier Plant;
    classifier Lily;
    classifier Frog;
    feature pads;
    feature blooms;
    feature spawn;
    specialization Rooted subclassifier Lily specializes Plant;
    specialization Floating typing pads typed by Lily;
    specialization Flowering subset blooms subsets pads;
    disjoining Apart disjoint Frog from Plant;
    featuring Laid of spawn by Frog;
}
