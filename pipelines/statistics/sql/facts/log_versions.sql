-- Every version of every logged deal with cards. A copy that has come to count is here twice.
FROM (SELECT *, false AS is_copy FROM {logged} UNION ALL BY NAME SELECT *, true AS is_copy FROM {copies})
WHERE evidence = 'play'
