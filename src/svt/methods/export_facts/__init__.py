"""`export-facts`: what does one export say about this element?"""
