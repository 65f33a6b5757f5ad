"""The pieces that numba compiles into the loop of `steps.py`.

rows.py                    a row of the Gram matrix, computed when it is first needed
levelling.py, newton.py    one move of all the free coefficients together
bits.py                    comparisons and powers of two that the processor does several at a time
options.py                 how numba compiles them
"""
