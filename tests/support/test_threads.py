"""The limit on BLAS threads is shared by fits that overlap."""

from contextlib import ExitStack

from threadpoolctl import ThreadpoolController

from svmlab.solvers.large import threads


def test_the_last_fit_to_end_lifts_the_limit():
    # Earlier tests may have loaded another BLAS since these were found.
    threads._libraries.cache_clear()
    threads._libraries_except.cache_clear()
    blas = ThreadpoolController().select(user_api="blas")

    def most_threads():
        return max(library["num_threads"] for library in blas.info())

    with blas.limit(limits=2), ExitStack() as first, ExitStack() as second:
        first.enter_context(threads.one_thread())
        second.enter_context(threads.one_thread())
        first.close()
        assert most_threads() == 1
        second.close()
        assert most_threads() == 2
