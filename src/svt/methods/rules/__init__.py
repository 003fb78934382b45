"""`rule-check`: does an OCL rule of the specification hold on what the tool exports?"""
