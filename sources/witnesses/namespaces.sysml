// Model-written. Exercises imports, filters, aliases, annotations, dependencies and metadata.
private import ScalarValues::Integer;
package Almanac {
    doc /* What the keepers write down. */
    library package Stores {
        part def <lamp> Lamp;
        part lamps : Lamp [*] nonunique;
        metadata def Inspected { attribute year : Integer; }
        metadata def Fragile { :> annotatedElement : SysML::PartUsage; }
        metadata def <spare> Spare :> Metaobjects::SemanticMetadata {
            :>> baseType = lamps meta SysML::Usage;
        }
    }
    private import Stores::*;
    package Shelf {
        public import Stores::Lamp;
        alias Light for Lamp;
    }
    package Checked {
        public import Tower::**;
        filter @Inspected;
    }
    package Tower {
        part beacon : Lamp { @Inspected { year = 1921; } }
        #spare part reserve;
        #spare part def StormLamp;
        #Fragile part wick { rep sketch language "text" /* a twist of cotton */ }
    }
    metadata visit : Inspected about Tower::wick;
    comment Reminder about Tower, Shelf /* Dust these weekly. */
    #Inspected dependency supply from Tower to Stores { doc /* Oil comes by boat. */ }
}
