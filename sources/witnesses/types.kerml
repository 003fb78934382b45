// Model-written. Exercises KerML's types, features, multiplicities and standalone relationships.
package Garden {
    classifier Plant;
    classifier Herb specializes Plant;
    classifier Shrub specializes Plant disjoint from Herb;
    classifier Grown unions Herb, Shrub;
    classifier Both intersects Plant, Herb;
    classifier Woody differences Plant, Herb;
    type Tap specializes Base::Anything { in feature water; }
    type Drain conjugates Tap;
    datatype Depth;
    class Season { composite feature spell : Season; portion feature part : Season; }
    struct Bed [0..*] {
        var feature depth : Depth := null;
        const feature width : Depth;
        composite feature corner : Bed;
        feature shed : Shed inverse of Shed::beds;
        feature neighbours chains shed.beds;
    }
    struct Shed { feature beds : Bed [*]; }
    feature gate featured by Shed;
    multiplicity few [1..3];
    multiplicity some subsets few;
    classifier Moss;
    feature patch;
    feature clump;
    specialization Mossy subclassifier Moss specializes Plant;
    specialization Patchy typing patch typed by Moss;
    specialization Clumpy subset clump subsets patch;
    disjoining Apart disjoint Moss from Shrub;
    metaclass Label;
    metadata label : Label about Moss;
}
