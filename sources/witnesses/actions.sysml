// Model-written. Exercises actions, control nodes, loops, sending, accepting and assignment.
package Bakery {
    private import ScalarValues::*;
    item def Dough;
    attribute def Bell;
    action def Knead { in item raw : Dough; out item smooth : Dough; }
    action def Bake {
        attribute loaves : Integer;
        attribute hot : Boolean [1];
        ref part shop;
        ref part oven { attribute logs : Integer; }
        action knead : Knead { in item raw; out item smooth; }
        action shape { in item piece : Dough; }
        succession flow handOver of Dough from knead.smooth to shape.piece;
        fork split;
        action heat;
        action prove;
        join ready;
        first [1] shape then [1] split;
        first [1] split then [1] heat;
        first [1] split then [1] prove;
        first [1] heat then [1] ready;
        first [1] prove then [1] ready;
        decide choose;
        action glaze;
        action dust;
        merge finished;
        first [1] ready then [1] choose;
        first [1] choose then [0..1] glaze;
        first [1] choose then [0..1] dust;
        first [0..1] glaze then [1] finished;
        first [0..1] dust then [1] finished;
        first [1] finished then [1] ring;
        succession whenHot first ring if hot then hear;
        action ring send new Bell() via oven to shop;
        action hear accept chime : Bell via shop;
        action count assign loaves := 12;
        action stoke assign oven.logs := 3;
        if hot { action open; } else { action wait; }
        if hot { perform glaze; }
        while hot { action fan; } until hot;
        for tray in loaves { action slide; }
        action stop terminate prove;
    }
}
