-- What a logged deal is the same as. These hashes are never stored, since DuckDB may change its hash.
    -- The same deal, whatever its file, format, rules or written scores. A time without a zone counts as written.
    hash(hand_0, hand_1, hand_2, contract, declarer, trump, play, strlen(kontras), marriages,
        CASE WHEN ending <= {Ending.REVOKE} THEN ending ELSE {Ending.PLAYED} END, player_0, player_1, player_2, match,
        CASE WHEN has_zone THEN played_at END, CASE WHEN NOT has_zone THEN written_at END) AS content_key,
    -- The same players. Adding makes their order irrelevant.
    hash(player_0) // 4 + hash(player_1) // 4 + hash(player_2) // 4 + hash(dealer) // 4 AS table_key,
    -- What may be the same evening: that of one date, or with none, that of the same players.
    hash(day, population, CASE WHEN day IS NULL THEN table_key END) AS evening,
    CASE WHEN dealt_0 > 0 THEN hash(dealt_0, dealt_1, dealt_2) ELSE hash(hand_0, hand_1, hand_2) END AS cards_key,
    -- The same record of the same file, perhaps corrected.
    hash(file, record_id, CASE WHEN record_id IS NULL THEN position END, evening, table_key, cards_key, match) AS slot_key,
    -- The same in every respect.
    hash(content_key, rules, auction, discards, kontras, dealer, written, items) AS version_key,
    hash(player_0, coalesce(written[1], score_0)) // 4 + hash(player_1, coalesce(written[2], score_1)) // 4
        + hash(player_2, coalesce(written[3], score_2)) // 4 AS payments,
    hash(contract, of_seat(declarer, player_0, player_1, player_2)) AS story,
    -- A sheet with no column for it names its match after the players.
    CASE WHEN NOT ends_with(match, array_to_string(list_sort([player_0, player_1, player_2, dealer]), ', '))
        THEN match
    END AS own_match,
    coalesce(player_0, player_1, player_2) IS NOT NULL AS has_players
