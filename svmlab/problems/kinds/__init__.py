"""One module for each kind of problem. Several kinds share for_exams, machines and monomials.

A kind's `make` draws numbers, and calls `need` to throw away those that make a poor problem.
`exact.verify` checks the answer by another route. Then one function writes each part.
"""
