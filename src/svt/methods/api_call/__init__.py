"""`api-call`: what does a server of the Systems Modeling API answer to these calls?"""
