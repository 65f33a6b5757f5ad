"""A lecturer's own edition of the course. Ours is one edition, and the same code serves theirs.

making.py       makes the lecturer's folder, with our lessons in a form that can be edited
slide_text.py   turns the text of slides into cells, and back
delivery.py     makes what students get from a folder or a zip
withheld.py     says which files they must not get
links.py        mends the links to lessons that were dropped or renamed
source.py       finds the edition that a folder follows
checking.py     runs an edition before it is handed out

`svmlab update` itself is in ../folders/, and is the same for a student and for a lecturer.
"""
