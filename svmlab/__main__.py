"""`python -m svmlab` is the `svmlab` command, for when that is not on the PATH."""

from svmlab.classroom.cli import main

if __name__ == "__main__":
    main()
