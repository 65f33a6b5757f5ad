"""The pieces that numba compiles into the loop of `steps.py`.

subproblem.py              the problem that it works on
rows.py                    a row of the Gram matrix, computed when it is first needed
free_rows.py, newton.py    one move of all the free coefficients together
bits.py                    comparisons and powers of two that the processor does several at a time
options.py                 how numba compiles them
"""
