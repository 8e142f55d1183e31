-- The version of each logged deal that counts, with its names as they were written.
SELECT * FROM {logged} AS logged ANTI JOIN {superseded} AS superseded USING (revision)
