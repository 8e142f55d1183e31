-- The held deals with cards that nobody has answered for.
SELECT * FROM {held_files} ANTI JOIN {superseded} AS superseded USING (revision)
