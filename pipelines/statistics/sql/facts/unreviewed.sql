-- The logged deals with cards that this release's bots have not reviewed as they now stand.
SELECT * FROM {stored_logs}
-- A replay is left out, since its first moves were not its player's.
WHERE evidence = 'play' AND population NOT LIKE 'logs: replay against %'
    AND revision NOT IN (SELECT revision FROM {reviews} WHERE bot = current_bot('club'))
