// Model-written. Exercises each kind of usage, owned by a definition and nested in a usage.
package Inn {
    enum def Sign { open; }
    port def Hatch;
    part def Kitchen {
        in item order;
        attribute heat;
        enum sign : Sign;
        ref cook;
        occurrence lunch;
        part stove;
        port front : Hatch;
        port back : Hatch;
        interface passage connect front to back;
        allocate cook to stove;
        message call;
        action stir;
        perform action serve;
        state busy;
        exhibit state warm;
        calc bill;
        constraint tidy;
        requirement clean;
        concern smoke;
        case audit;
        analysis costing;
        verification tasting;
        use case dine;
        view menu;
        viewpoint guest;
        rendering chalk;
    }
    part cellar {
        in item delivery;
        attribute chill;
        enum sign : Sign;
        ref cooper;
        occurrence flood;
        part rack;
        port upper : Hatch;
        port lower : Hatch;
        interface ramp connect upper to lower;
        allocate cooper to rack;
        message knock;
        action roll;
        state locked;
        calc stock;
        constraint dry;
        requirement cool;
        concern mice;
        case survey;
        analysis ageing;
        verification sampling;
        use case fetch;
        view ledger;
        viewpoint landlord;
        rendering ink;
    }
}
