-- The logged deals with cards that this release's bots have not reviewed as they now stand.
SELECT * FROM {stored_logs}
WHERE evidence = 'play' AND revision NOT IN (SELECT revision FROM {reviews} WHERE bot = current_bot('club'))
