-- What a deal with cards is the same as. These hashes are never stored, since DuckDB may change its hash.
    -- The same deal, whatever its file, format, rules or written scores. A time without a zone counts as written.
    hash(hand_0, hand_1, hand_2, contract, declarer, trump, play, strlen(kontras), marriages,
        CASE WHEN ending <= {Ending.REVOKE} THEN ending ELSE {Ending.PLAYED} END,
        name_key(player_0), name_key(player_1), name_key(player_2), match,
        CASE WHEN has_zone THEN played_at END, CASE WHEN NOT has_zone THEN written_at END) AS content_key,
    -- The same players. Adding makes their order irrelevant.
    hash(name_key(player_0)) // 4 + hash(name_key(player_1)) // 4 + hash(name_key(player_2)) // 4 + hash(name_key(dealer)) // 4
        AS table_key,
    CASE WHEN dealt_0 > 0 THEN hash(dealt_0, dealt_1, dealt_2) ELSE hash(hand_0, hand_1, hand_2) END AS cards_key,
    -- The same record of the same file; and with its table and cards, so perhaps corrected.
    hash(file, record_id, CASE WHEN record_id IS NULL THEN position END) AS place_key,
    hash(place_key, day, population, table_key, cards_key, match) AS slot_key,
    hash(hand_0, hand_1, hand_2, contract, declarer, play) AS play_key,
{night} AS night,
    -- The same in every respect. List here each field that a correction may change.
    hash(content_key, rules, auction, discards, kontras, name_key(dealer), written, items, board) AS version_key,
    [seat_key(0, player_0), seat_key(1, player_1), seat_key(2, player_2)] AS seat_keys,
    CASE WHEN written_at[12:19] > '00:00:00' THEN played_at END AS moment,
    list_count(seat_keys) > 0 AS has_players
