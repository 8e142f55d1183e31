-- A chunk of accepted records, with the keys that say what each is the same as:
--   content_key  the same deal, whatever its file, format, rules or written scores
--   slot_key     the same record of the same file, perhaps corrected
--   version_key  the same in every respect
SELECT *,
    md5_number_lower(concat_ws('|',
        hand_0, hand_1, hand_2, contract, declarer, trump, play, strlen(kontras), marriages,
        CASE WHEN ending <= 4 THEN ending ELSE 0 END, concat(player_0, '|', player_1, '|', player_2), match, moment
    )) AS content_key,
    md5_number_lower(concat_ws('|', $file, coalesce(record_id, '#' || position), evening, cards_key, match)) AS slot_key,
    md5_number_lower(concat_ws('|',
        rules, contract, declarer, trump, ending, auction, discards, marriages, kontras, play, hand_0, hand_1, hand_2,
        player_0, player_1, player_2, dealer, array_to_string(written, ' '), made_parts, len(items),
        score_0, score_1, score_2, moment
    )) AS version_key
FROM (
    SELECT *,
{identity}
    FROM (
        SELECT * REPLACE (contract::VARCHAR AS contract),
            written_at::TIMESTAMPTZ AS played_at, written_at[:10]::DATE AS day,
            -- A time without a zone must not depend on this machine's.
            CASE WHEN written_at[20:] SIMILAR TO '.*[+-].*' THEN epoch_ms(written_at::TIMESTAMPTZ)::VARCHAR
                ELSE written_at
            END AS moment
        FROM chunk
    )
)
