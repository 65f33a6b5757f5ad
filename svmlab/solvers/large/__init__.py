"""What makes large fits quick. The plain path calls in here, but can be read without it.

chunks.py, chunk_choice.py, effort.py    SMO, a chunk of rows at a time
batches.py                               SMO for the many small machines of many classes
compiled/                                the pieces of SMO's compiled loop
subproblems.py, factors.py               the problems and the Gram matrix, as that loop takes them
compiling.py                             when numba is loaded, and what the user is told
cholesky.py                              a cvxopt step in one factorisation
gram.py                                  the Gram matrix, computed as it is needed
sums.py, quick_forms.py                  Σ cᵢK(xᵢ, x), a tile at a time
parallel.py, threads.py                  work on several cores, within the user's limits
"""
