package Harbour {
    classifier Rope {
        end feature tip[1];
    }
    classifier Hawser specializes Rope {
        feature eye[1] redefines tip;
    }
}
