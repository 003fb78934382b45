// Model-written. Exercises calculations, constraints and each kind of expression.
package Apiary {
    private import ScalarValues::*;
    part def Hive { attribute frames : Integer; attribute calm : Boolean default true; }
    calc def Yield {
        in frames : Integer;
        in bonus : Integer default 0;
        calc spill;
        return jars : Integer;
        frames + bonus
    }
    calc estimate : Yield { in frames; return jars; }
    calc weight { return grams : Rational; 0.5 }
    action def Smoke { in puffs : Integer; }
    constraint def Mild { in calm : Boolean; calm }
    part meadow {
        part hives : Hive [1..*] ordered;
        part wild : Hive { attribute :>> calm = false; }
        attribute name = "Clover";
        attribute nothing = null;
        attribute jars = Yield(frames = 8);
        ref smoking = Smoke(3);
        ref swarm = new Hive(frames = 2, calm = false);
        ref nearest = hives#(1);
        attribute sizes = hives.frames;
        ref quiet = hives.?{ in hive : Hive; true };
        attribute marks = hives.{ in hive : Hive; 1 };
        ref notes = Hive.metadata;
        constraint mild : Mild;
        assert mild;
        assert not constraint deserted { false }
    }
}
