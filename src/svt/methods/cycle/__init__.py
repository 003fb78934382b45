"""`interchange-cycle`: what does a model lose when tools export it and import it again?"""
