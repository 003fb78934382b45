// Model-written. Exercises individuals, portions, events, messages, variants and feature values.
package Orchard {
    private import ScalarValues::Integer;
    enum def Season { spring; autumn; }
    attribute def Harvest { attribute baskets : Integer; assert constraint { true } }
    occurrence def Year { event occurrence frost; occurrence picking; }
    individual part def OldTree;
    individual part oldTree : OldTree {
        timeslice youth;
        snapshot planting;
        constant attribute row : Integer = 4;
        attribute rings : Integer := 1;
        attribute ladders : Integer [0..2] default 1;
    }
    part def Apple;
    variation part def Variety :> Apple { variant part russet; variant part pippin; }
    part def Farm {
        variation part crop : Apple { variant part early; variant part late; }
        event occurrence called;
        event occurrence heard;
        occurrence supper;
        event occurrence meal references supper;
        message bell of Harvest from called to heard;
    }
}
