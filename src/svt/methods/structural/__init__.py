"""`structural-check`: does the tool accept or reject this text?"""
