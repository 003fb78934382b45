// Model-written. Exercises parts, ports, connections, interfaces, allocations, flows and cross features.
package Mill {
    item def Grain;
    item def Sack { item filling : Grain; part label; }
    port def Chute { out item grain : Grain; port flap { attribute angle; } }
    part def Hopper { port outlet : Chute; ref part served : Stone [0..*]; }
    part def Stone { port inlet : ~Chute; ref part feeder : Hopper [0..1]; }
    connection def Feeds {
        end ref hopper : Hopper crosses stone.feeder;
        end ref stone : Stone crosses hopper.served;
    }
    connection def Drives { end [0..1] ref driver : Stone; end [0..*] ref driven : Stone; }
    connection def Geared :> Drives {
        end [1] ref wheel : Stone :>> driver;
        end [0..2] ref pinion : Stone :>> driven;
    }
    interface def Spout { end giver : Chute; end taker : ~Chute; }
    allocation def Duty { part job; part hand; allocate job to hand; }
    flow def Pour { end ref upper : Hopper; end ref lower : Stone; }
    part mill {
        part hopper : Hopper;
        part runner : Stone;
        part bed : Stone;
        connection feed : Feeds connect hopper to runner;
        connection housing connect (hopper, runner, bed);
        interface spout : Spout connect hopper.outlet to runner.inlet;
        allocation duty : Duty allocate hopper to bed;
        flow trickle of Grain from hopper.outlet.grain to runner.inlet.grain;
        ref part turning : Stone;
        bind turning = runner;
    }
}
