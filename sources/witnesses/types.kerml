// Model-written. Exercises KerML's classifiers, features, multiplicities and metadata.
package Garden {
    classifier Plant;
    classifier Herb specializes Plant;
    classifier Shrub specializes Plant disjoint from Herb;
    classifier Grown unions Herb, Shrub;
    classifier Both intersects Plant, Herb;
    classifier Woody differences Plant, Herb;
    datatype Depth;
    class Season { composite feature spell : Season; portion feature part : Season; }
    struct Bed [0..*] {
        var feature depth : Depth := null;
        composite feature corner : Bed;
        feature shed : Shed inverse of Shed::beds;
        feature neighbours chains shed.beds;
    }
    struct Shed { feature beds : Bed [*]; }
    feature gate featured by Shed;
    multiplicity few [1..3];
    multiplicity some subsets few;
    metaclass Label;
    metadata label : Label about Herb;
}
