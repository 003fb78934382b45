// Model-written. Exercises views, viewpoints, renderings, exposure and view filters.
package Atlas {
    package Coast { part cape; part cove; }
    concern def Rocks { subject water; stakeholder pilot; }
    concern paths { subject land; stakeholder walker; }
    viewpoint def Pilotage { subject chart; frame concern rocks : Rocks; }
    rendering def Engraving { rendering hatching; }
    rendering engraved : Engraving;
    view def Chart {
        viewpoint pilotage : Pilotage;
        view inset;
        filter @SysML::PartUsage;
        render engraved;
    }
    view outline { expose Coast::cape; }
    view sketch {
        viewpoint walking { subject map; frame paths; }
        expose Coast::*;
        expose Atlas::engraved;
        filter @SysML::PartUsage;
        render rendering pencil;
    }
}
