contested: []
