package Harbour {
    individual occurrence def MaidenVoyage;
    occurrence def LastVoyage;
    occurrence trip : MaidenVoyage, LastVoyage;
}
