"""`svmlab exam`: papers of generated problems, and their marking schemes.

1. `syllabus.py` chooses the kinds of problem and the time, and `students.py` reads the class.
2. `versions.py` draws each student's problems, so that all have about as much work to do.
3. `source.py` writes a version in Markdown, with its scheme in folds: `<details>` elements.
4. `booklet.py` numbers the problems, adds up their marks, and lays out the paper or the scheme.
5. `files.py` writes the papers and the scheme, to which `tables.py` adds each student's answers.
   Or it writes the Markdown as a notebook, which `notebook.py` prints after it has been edited.
"""
