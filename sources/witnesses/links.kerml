// Model-written. Exercises KerML's associations, connectors, behaviors, functions and flows.
package Canal {
    struct Barge;
    struct Horse;
    assoc Tows { end [0..1] feature horse : Horse; end [0..*] feature barge : Barge; }
    assoc Hauls specializes Tows { end [1] feature puller : Horse; end [0..1] feature load : Barge; }
    assoc struct Rope { end feature near : Horse; end feature far : Barge; }
    assoc Crew { end feature boat [1] : Barge; end feature lead [1] : Horse; end feature spare [1] : Horse; }
    datatype Water;
    behavior Drain { out feature spill : Water; }
    behavior Fill { in feature inflow : Water; }
    behavior Lock {
        composite step drain : Drain;
        step fill : Fill;
        succession first drain then fill;
        flow sluice of Water from drain.spill to fill.inflow;
        succession flow surge from drain.spill to fill.inflow;
    }
    interaction Passing { end feature up : Barge; end feature down : Barge; }
    struct Wharf {
        feature horse : Horse;
        feature barge : Barge;
        feature moored : Barge;
        connector rope : Rope from horse to barge;
        connector convoy {
            end feature lead [1] references horse;
            end feature middle [1] references barge;
            end feature tail [1] references moored;
        }
        binding of barge = moored;
        composite step lock : Lock;
    }
    function Toll { return pence : ScalarValues::Integer; 6 }
    expr toll : Toll;
    predicate Open { true }
    bool open : Open;
    inv level { true }
    inv false frozen { false }
}
