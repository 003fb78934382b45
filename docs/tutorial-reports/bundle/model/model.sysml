package Harbour {
    individual occurrence def MaidenVoyage;
    individual occurrence def LastVoyage;
    occurrence trip : MaidenVoyage, LastVoyage;
}
